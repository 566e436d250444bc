domain: text
credit: Charte et al. 2015
citation: >-
  F. Charte, A. J. Rivera, M. J. del Jesus, F. Herrera. QUINTA: A question tagging assistant to
  improve the answering ratio in electronic forums. EUROCON 2015
licence: not stated
shape: [9270, 635, 274]
content: "acd1600bf93d9816"
files:
  cs-5x2x1-1tst.arff:
    - sha256:3faa404286f3f7b277ed2dc29f6762890471913903a96883c8faf9d6abc6376d
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs-5x2x1-1tst.arff
  cs-5x2x1-2tst.arff:
    - sha256:570ac78dc80f2352c50f32a8319c192ddcac3695c1fb20b0b9d4278a9323bfde
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs-5x2x1-2tst.arff
  cs-5x2x1-3tst.arff:
    - sha256:87e6309b8a901be89b090729d53969e782db7ad531234534fb91b9af034ff113
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs-5x2x1-3tst.arff
  cs-5x2x1-4tst.arff:
    - sha256:8408ed6e3567f067b7e2a465373ddcd52e40e940caa1884fcd1eb518dea15042
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs-5x2x1-4tst.arff
  cs-5x2x1-5tst.arff:
    - sha256:8ed0a8693569f65b4b4cb21cd8d52cc0b1c6faf26b9151ca17c1727724e37b46
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs-5x2x1-5tst.arff
  cs.xml:
    - sha256:afc6a946dfdb4c068144630f4eb2cff3c780f63ea56fa6e15dcc0f5c834c145d
    - https://raw.githubusercontent.com/fcharte/SM-MLC/73c21baac30fa6ffec73642cfbef60a499870aaf/Chapter3/cs.xml
