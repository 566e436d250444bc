domain: image
credit: Goncalves et al. 2013
citation: >-
  E.C. Goncalves, Alexandre Plastino, and Alex A. Freitas. A genetic algorithm for optimizing the
  label ordering in multi-label classifier chains. In IEEE 25th International Conference on Tools
  with Artificial Intelligence, pp. 469–476. 2013
licence: not stated
shape: [194, 43, 7]
content: "9b39f3a06456f148"
files:
  flags-train.arff:
    - sha256:1861cdab7f8baf1aef6fb6198f304465ddfd99b7f9a435337c604119522df3c5
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/flags/flags-train.arff
  flags-test.arff:
    - sha256:09f6136fae47dcc2f0f491efd6401a11072cbfb0bfbb2666c63b35bb06aeeb16
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/flags/flags-test.arff
  flags.xml:
    - sha256:7c9ed21a91b716b91f811323e20ee5a260ea2da62a5edcfeb1b91ec855a48f17
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/flags/flags.xml
split:
  by: MULAN
  also_in_training: 0
  test_rows: 129-193
