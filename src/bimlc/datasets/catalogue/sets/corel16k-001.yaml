domain: image
credit: Barnard et al., JMLR 3
citation: >-
  K. Barnard, P. Duygulu, N. de Freitas, D. Forsyth, D. Blei, M. I. Jordan. Matching Words and
  Pictures. JMLR 3:1107-1135
licence: not stated
shape: [13766, 500, 153]
content: "9e7912127b24f525"
label_names: Corel16k001.xml
files:
  corel16k1.mat:
    - sha256:2412babc3b217db8e00aaaa15942c4afdfb3f4e1a3da447d5cdaa893f6f32eb7
    - https://raw.githubusercontent.com/KKimura360/MLC_toolbox/e7987792cc26a81028395a0761b65b2bc89364bd/dataset/matfile/corel16k1.mat
  Corel16k001.xml:
    - sha256:98dd73595b67dff0681c9af9993e251de40ba414b4c0792821bd5b51022f38bf
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel16k/Corel16k001.xml
