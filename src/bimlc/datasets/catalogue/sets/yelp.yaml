domain: text
credit: Sajnani et al. 2013
citation: >-
  H. Sajnani, V. Saini, K. Kumar, E. Gabrielova, P. Choudary, C. Lopes. Classifying Yelp reviews
  into relevant categories, 2013
licence: not stated
shape: [10806, 671, 5]
content: "0b8653c518f1a017"
files:
  Yelp.arff:
    - sha256:71590d3cb6a851526d6c1a741fdc15f3576b65ec4d4f4c66c6111e7f6a739d3d
    - https://raw.githubusercontent.com/hxtruong6/pre-order-for-mlc/8ec62161d7249407815c85c98a43f48a8c3b2644/data/Yelp.arff
