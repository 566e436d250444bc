domain: text
credit: Lewis et al., JMLR 5
citation: >-
  D. D. Lewis, Y. Yang, T. G. Rose, F. Li. RCV1: A new benchmark collection for text categorization
  research. JMLR 5:361-397
licence: not stated
reduced: 944 of the 47,236 features
shape: [6000, 944, 101]
content: "25fa5168d1316fe7"
files:
  rcv1s1.mat:
    - sha256:b2ee886a52fc33753a246afd5025e5e1bc91be8bc95533798e9abf87974f8495
    - https://raw.githubusercontent.com/KKimura360/MLC_toolbox/e7987792cc26a81028395a0761b65b2bc89364bd/dataset/matfile/rcv1s1.mat
