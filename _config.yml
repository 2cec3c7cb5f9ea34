# Read by `jupyter-book build .` and `wpcore build`. Both run the notebooks through papermill first.
title: "wpcore: on-line learning, checked"
author: The wpcore contributors
only_build_toc_files: true
exclude_patterns: [generated]
bibtex_bibfiles: [references.bib]

repository:
  url: ""  # for source links and Binder; if empty, WPCORE_REPOSITORY, which the workflow sets
  branch: main

execute:
  execute_notebooks: "off"  # papermill has run them by then
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: true

launch_buttons:
  notebook_interface: jupyterlab

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: wpcore.tex

sphinx:
  local_extensions: {jupyter_book_hook: .}
  config:
    # Our hook; Jupyter Book's own list, less Thebe and intersphinx, which want a network; four more.
    extensions:
      - jupyter_book_hook
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx_multitoc_numbering
      - sphinx.ext.autodoc
      - sphinx.ext.viewcode
      - sphinx-mathjax-offline
      - wpbook.site
    autodoc_typehints: none
    autodoc_member_order: bysource
    bibtex_reference_style: author_year
    math_numfig: true
    mathjax3_config:
      options:
        enableMenu: false
        menuOptions: {settings: {inTabOrder: false}}  # or every symbol would be a tab stop
    myst_heading_anchors: 3
    nitpick_ignore_regex: [["py:class", "tuple|numpy.*|pandas.*|Constants|Triple|mpf"]]
    nb_render_markdown_format: myst
    search_terms:  # a search for one of these puts the page that defines it first
      model: [Hebb, Hebb's rule, Hebb rule, Hebbian, Hebbian learning, perceptron, AdaTron, teacher,
        student, overlap, order parameters, generalization error, equations of motion,
        statistical mechanics, thermodynamic limit]
      weight-perturbation: [WP, weight perturbation, Miyoshi, Maeda]
      awp: [AWP, adaptive weight perturbation, Owen, Owen's T]
      simulation: [self-averaging]
      step-sizes: [sign rule, sign-based rule, normalized rule, normalised rule, unnormalized rule,
        step size, Almeida, Langlois, Amaral, SGD, stochastic gradient descent]
      rosenbrock: [Rosenbrock]
      mlp: [MLP, multilayer perceptron]
      baselines: [Adam, hypergradient]
      laws: [asymptote, asymptotic learning curve, power law, exponent, learning rate, effective learning rate, fixed point]
      small-c: [stall, cliff]
      wrong-labels: [label noise, wrong labels, flip, plateau]
      annealing: [annealing, schedule]
      moving-teacher: [drift, concept drift, moving teacher, weight decay, tracking error]
      unequal-inputs: [Inputs, anisotropic, unequal inputs, variance, spectrum, correlated inputs, whitening]
      real-data: [Gaussian equivalence]
      random-direction: [SPSA, simultaneous perturbation, Spall, node perturbation, zeroth-order, effective dimension]
      batches: [minibatch, critical batch size, MeZO]
      together: [mean-field]
      feedback: [FeedbackWP, feedback, growth, window error, self-tuning]
      which-rule: [limits, conclusion]
      own-rule: [CustomRule, Objective]
      own-data: [Classifier, scikit-learn]
      notation: [notation, glossary, symbols]
      claims: [verify]
      papers: [misprints, errata]
      re-executing: [papermill, wpcore run, JupyterLab]
      cite: [BibTeX, cite, citation, DOI, licence, license, bibliography, references, provenance]
    moved:  # people cite the book, so an old page's address leads to its new place
      best-rate: laws.html#why-2-2
      self-averaging: simulation.html#when-does-self-averaging-hold
      own-setting: own-rule.html#constants-and-schedules
      limits: which-rule.html#limits
      conclusion: which-rule.html#why-no-rule-wins-everywhere
      slips: papers.html#misprints-and-ambiguities
      provenance: cite.html#provenance
      references: cite.html#references
    moved_sections:  # and so does an old section's, if any of it is left
      annealing:
        the-best-window-and-the-best-step: annealing.html#the-best-step-and-the-best-window
        a-slower-fall-loses-the-law: annealing.html#a-schedule
      api:
        the-paper-s-formulas: api.html#the-formulas-as-printed
      baselines:
        the-constants: baselines.html#what-normalization-buys
      claims:
        what-fails-or-depends-on-the-reading: claims.html#what-did-not-simply-reproduce
      feedback:
        the-law: feedback.html#its-learning-curve
      laws:
        the-laws-against-the-curves: laws.html#checking-the-results
        no-rate-is-too-large: laws.html#no-learning-rate-is-too-large
      mlp:
        the-report-s-fig-2: mlp.html#reaching-the-threshold
        the-report-s-fig-3: mlp.html#after-the-threshold
        did-the-new-rule-never-diverge: mlp.html#did-the-normalized-rule-never-diverge
      moving-teacher:
        drift-and-decay: moving-teacher.html#a-teacher-that-drifts
        the-steady-error: moving-teacher.html#the-tracking-error
        the-best-decay: moving-teacher.html#wp-must-be-made-to-forget
      notation:
        parts-i-iii-and-iv: notation.html#symbols
        part-ii: notation.html#symbols-of-part-ii
      optimal:
        it-needs-no-oracle: optimal.html#the-student-need-not-be-told-its-angle
      own-rule:
        a-teacher-that-errs-or-moves: own-rule.html#label-noise-drift-and-other-inputs
        what-your-functions-may-be: api.html#what-your-functions-may-be
        an-update-function: api.html#an-update-function
        a-schedule: api.html#a-schedule
        jumps-and-narrow-windows: api.html#jumps-and-narrow-windows
      papers:
        slips-and-ambiguities: papers.html#misprints-and-ambiguities
        in-miyoshi-s-text: papers.html#in-miyoshi-et-al
        in-almeida-s-text: papers.html#in-almeida-et-al
      random-direction:
        the-rule-and-its-learning-curve: random-direction.html#the-rule
        the-cost-against-n: random-direction.html#isotropic-inputs
        why-it-levels-off: random-direction.html#only-the-inputs-that-matter-count
        batches: batches.html#the-rule
        two-kinds-of-noise: batches.html#two-kinds-of-noise
        the-critical-batch-size: batches.html#the-critical-batch-size
        examples-against-steps: batches.html#examples-against-steps
        how-the-spectrum-changes-it: batches.html#on-anisotropic-inputs
        what-this-says-about-large-models: batches.html#what-this-says-about-large-models
        exercises: random-direction.html#exercise
      real-data:
        from-a-file-to-a-tuned-rule: own-data.html#from-a-file-to-a-tuned-rule
        the-data: real-data.html#the-experiment
      rosenbrock:
        single-runs: rosenbrock.html#the-experiment
        the-report-s-fig-1: rosenbrock.html#hundreds-of-runs
        departing-from-the-report: rosenbrock.html#a-step-size-that-is-too-large
      simulation:
        in-other-settings: simulation.html#skipping-what-changes-nothing
        what-we-find: simulation.html#scatter-and-bias-measured
        the-paper-s-estimator: simulation.html#measuring-the-error-with-test-inputs
      small-c:
        five-stages: small-c.html#the-equations
      step-sizes:
        the-rule-to-beat: step-sizes.html#the-sign-rule
      three-figures:
        what-is-strange-below-1: three-figures.html#what-is-strange-about-small-perturbations
      together:
        a-fair-contest: together.html#a-contest
        the-drift-of-a-rate: together.html#the-product-of-two-updates
        where-the-rates-settle: together.html#a-learning-rate-for-each-weight
        equal-inputs: together.html#the-learning-curve
      unequal-inputs:
        groups-of-inputs: unequal-inputs.html#each-group-learns-at-its-own-speed
        which-laws-survive: unequal-inputs.html#wp-loses-nothing-in-the-end
        when-does-awp-overtake-wp: unequal-inputs.html#awp-must-wait-for-its-weakest-inputs
        a-falling-spectrum: unequal-inputs.html#a-power-law-spectrum
      which-rule:
        if-the-inputs-are-unequal: which-rule.html#prepare-your-inputs
        outside-these-tables: which-rule.html#if-you-cannot-read-the-input
        how-far-to-trust-it: which-rule.html#limits
      wrong-labels:
        two-kinds-of-fault: wrong-labels.html#two-kinds-of-label-noise
        the-paper-s-fig-1-again: wrong-labels.html#an-experiment
        which-rule-leads: wrong-labels.html#with-the-constants-tuned
        why-the-window-helps: wrong-labels.html#why-a-narrow-window-helps
    # Not in the PDF. Whole pages come last in the contents, so that both editions number alike.
    site_only: [notebooks, notebooks/*, api, "claims#ours", "cite#provenance", "three-figures#both-at-once"]
    html_context:
      default_mode: auto
      # Chapters are staged beside notebooks/, but in the repository they lie under book/.
      edit_page_provider_name: GitHub
      edit_page_url_template: >-
        {{ theme_repository_url.rstrip('/') }}/edit/{{ theme_repository_branch }}/{{
        '' if file_name.startswith('notebooks/') else 'book/' }}{{ file_name }}
    latex_toplevel_sectioning: chapter
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside
      figure_align: htbp
      fncychap: ""
      makeindex: ""
      printindex: ""
      sphinxsetup: verbatimforcewraps=true, vmargin={2.3cm,2.3cm}
      fvset: \fvset{fontsize=\footnotesize}
      tableofcontents: |
        \renewcommand{\contentsname}{Contents}\setcounter{tocdepth}{0}
        \makeatletter\renewcommand{\l@chapter}{\@dottedtocline{0}{0em}{2em}}\makeatother
        \sphinxtableofcontents\markboth{}{}
      preamble: |
        % Figures are drawn large for phones.
        \let\fullsize\sphinxincludegraphics
        \renewcommand{\sphinxincludegraphics}[2][]{\fullsize[#1,scale=0.7]{#2}}
        \usepackage{flafter}
        \renewcommand{\topfraction}{0.9}\renewcommand{\bottomfraction}{0.7}
        \renewcommand{\textfraction}{0.07}\renewcommand{\floatpagefraction}{0.8}
        % A part has no page of its own, but a line over its first chapter's title.
        \newcommand{\partline}{}
        \renewcommand{\part}[1]{\clearpage\stepcounter{part}\phantomsection
          \addcontentsline{toc}{part}{\thepart\quad #1}%
          \gdef\partline{{\Large Part \thepart\quad #1\par}\smallskip\titlerule\bigskip}}
        \titleformat{\chapter}[hang]{\sffamily\bfseries\partline\gdef\partline{}\huge}{\thechapter}{0.7em}{}
        \titlespacing*{\chapter}{0pt}{-20pt}{20pt}
        % The last chapter is the bibliography, which needs no second heading.
        \renewenvironment{sphinxthebibliography}[1]
          {\def\chapter##1##2{}\begin{thebibliography}{#1}}{\end{thebibliography}}
