domain: survey
credit: Rivolli et al. 2017
citation: >-
  Adriano Rivolli, Larissa C. Parker, and Andre C.P.L.F. de Carvalho. Food Truck Recommendation
  Using Multi-label Classification. In EPIA 2017: Progress in Artificial Intelligence, pp. 585–596,
  2017
licence: not stated
shape: [407, 32, 12]
content: "f016eb49d79c1313"
files:
  foodtruck-train.arff:
    - sha256:9cc30c9a0289f032a6fc0d726498cafec9c93c59048d1f0b8e166e7c404d4909
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/foodtruck-train.arff
  foodtruck-test.arff:
    - sha256:91b654290f8548ede26ae66a2c9e39087ad22d45237cb307f2b81e0532633815
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/foodtruck-test.arff
  foodtruck.xml:
    - sha256:a018e2a20480ef0c90c588ecc0bc4912f272a091fc26b00482377338e48b0c0d
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/foodtruck/foodtruck.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 4
  test_rows: 275-406
