# The files' addresses and checksums are in sources.tsv. A MULAN entry lists its ARFF files there
# in the order of their rows, then its XML file. `content` pins the numbers that reading gives, so
# a change to a reader reruns no job.
bibtex:
  credit: Katakis et al. 2008, through MULAN
  shape: [7395, 1836, 159]
  content: "adb6d38e99bad9a9"
corel5k:
  credit: Duygulu et al. 2002, through MULAN
  shape: [5000, 499, 374]
  content: "670578c22018d9d6"
delicious:
  credit: Tsoumakas et al. 2008, through MULAN
  shape: [16105, 500, 983]
  content: "2b76d36864cd79fb"
emotions:
  credit: Trohidis et al. 2008, through MULAN
  shape: [593, 72, 6]
  content: "b3ac5497ff3baba7"
enron:
  credit: UC Berkeley Enron Email Analysis Project, through MULAN
  shape: [1702, 1001, 53]
  content: "6063b9e27721e4b5"
genbase:
  credit: Diplaris et al. 2005, through MULAN
  shape: [662, 1185, 27]
  content: "8e7119d03c83b5d2"
medical:
  credit: Pestian et al. 2007, through MULAN
  shape: [978, 1449, 45]
  content: "a9d5b6db6a10a7b4"
scene:
  credit: Boutell et al. 2004, through MULAN
  shape: [2407, 294, 6]
  content: "e3ff8fda10adb9eb"
yeast:
  credit: Elisseeff & Weston 2001, through MULAN
  shape: [2417, 103, 14]
  content: "9a5727f7e98fd491"
  fallback: yeast/yeast.csv.gz
mirflickr:
  credit: Huiskes & Lew 2008; Creative Commons photos
  shape: [5000, 512, 38]
  reader: mirflickr
corel5k-gist:
  credit: Duygulu et al. 2002; labels as Guillaumin et al. (INRIA) published them
  shape: [4999, 512, 260]
  reader: corel
