# Runs the lessons and publishes them as live pages. In the repository's settings, set the
# source of Pages to "GitHub Actions".
name: Publish the lessons

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  # Cells run here, so this job has no right to publish.
  render:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x # the newest patch, where go.mod would give the first
          check-latest: true
      - run: go run . render --live -o site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: render
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
