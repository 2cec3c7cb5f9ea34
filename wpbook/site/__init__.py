"""The book's own extension of Sphinx, which `_config.yml` loads."""

from sphinx.application import Sphinx

from wpbook.site import code, editions, equations, search


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_transform(equations.LinkEquations)
    app.add_directive("source", code.Source)
    app.connect("config-inited", code.offer_no_fragment, priority=400)
    app.connect("autodoc-process-signature", code.add_return_type)
    app.connect("html-page-context", editions.drop_markdown_download, priority=600)
    app.connect("doctree-read", editions.choose_images, priority=400)
    app.connect("build-finished", editions.remove_unused, priority=900)
    app.connect("env-updated", editions.keep_jekyll_out)
    app.add_config_value("search_terms", {}, "env")
    app.connect("doctree-read", search.index_page)
    app.connect("doctree-resolved", search.index_numbers)
    app.add_search_language(search.English)
    app.connect("html-page-context", search.typeset_results)
    app.add_config_value("moved", {}, "html")
    app.connect("build-finished", editions.lead_from_old_pages)
    app.add_config_value("moved_sections", {}, "html")
    app.connect("html-page-context", editions.lead_from_old_sections)
    app.add_config_value("site_only", [], "env")
    app.connect("doctree-resolved", editions.open_parts)
    app.connect("doctree-resolved", editions.give_evidence_a_page)
    app.add_post_transform(editions.LeaveOutOfPdf)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
