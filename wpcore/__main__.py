from wpcore.companion.cli import main

raise SystemExit(main())
