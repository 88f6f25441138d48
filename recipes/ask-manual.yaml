# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Crawl a manual, and find the passages for a question. First serve this folder, as python3 -m http.server does.
vars:
  site: http://localhost:8000
  question: what temperature for green tea
steps:
  - deep_crawl: {url: "${site}/manual/index.html", max_pages: 20}
  - recall_memory: {query: "${question}", limit: 2}
    as: passages
