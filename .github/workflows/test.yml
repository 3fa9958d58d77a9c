name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  desktop:
    name: ${{ matrix.os }}, VS Code ${{ matrix.vscode }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # 1.91.0 is the oldest version that the extension supports.
          - { os: ubuntu-latest, node: 20, vscode: 1.91.0 }
          - { os: macos-latest, node: 20, vscode: 1.91.0 }
          - { os: windows-latest, node: 20, vscode: 1.91.0 }
          - { os: ubuntu-latest, node: 22, vscode: stable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # The tests install Neovim with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci
      - run: npm run test:core
      - name: Run the extension's suite in desktop VS Code
        if: ${{ !cancelled() }}
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npx vitest run --project editor host.test.ts
        env:
          VSCODE_VERSION: ${{ matrix.vscode }}
          # VS Code keeps a socket in its profile, and the usual temporary folder of macOS is too long a path for one.
          TMPDIR: ${{ runner.temp }}

  # The tests that press keys and look at the screen need code-server, which does not run on Windows.
  everything:
    name: Lint and every test, in code-server
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y fonts-noto-cjk
      - run: npm test
        env:
          CHROMIUM_PATH: /usr/bin/google-chrome
