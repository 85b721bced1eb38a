# The manual as a site: mkdocs build -f .mkdocs.yml, and then open site/index.html.
# Search needs a server: mkdocs serve -f .mkdocs.yml.
site_name: gelfand
site_description: Typed, basis-free linear algebra
strict: true
use_directory_urls: false # so that it reads from a folder, with no server
exclude_docs: generate/

theme:
  name: readthedocs # comes with MkDocs, fonts and all
  highlightjs: false # it would come from a CDN; Pygments colours the code at build time
  navigation_depth: 2
extra_css: [style.css]
extra_javascript: [folder.js]

hooks:
  - docs/generate/readmes.py
  - docs/generate/api.py
  - docs/generate/gallery.py

markdown_extensions:
  - def_list
  - tables
  - toc: { permalink: true, toc_depth: 3 }
  - pymdownx.betterem: { smart_enable: all } # the star of V* is no emphasis
  - pymdownx.highlight: { noclasses: true, pygments_style: xcode }
  - pymdownx.superfences

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - Home: index.md
      - Tutorial: tutorial.md
      - course.md
      - dictionary.md
  - Algebra:
      - spaces.md
      - subspaces.md
      - metrics.md
      - bases.md
      - function-spaces.md
      - spectra.md
      - symbolic.md
      - interop.md
      - printing.md
  - Proofs:
      - proofs.md
      - blackboard.md
      - certificates.md
      - categories.md
      - laws.md
  - Statistics:
      - linear-models.md
      - anova.md
      - formulas.md
      - data.md
      - covariance.md
      - time-series.md
  - Pictures:
      - gallery.md
      - figures.md
      - diagrams.md
  - API: [] # filled in by docs/generate/api.py
  - About:
      - accuracy.md
      - limits.md
      - performance.md
      - architecture.md
      - changelog.md
