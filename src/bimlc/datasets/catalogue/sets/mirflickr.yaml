domain: image
credit: Huiskes & Lew 2008; Creative Commons photos
citation: M. J. Huiskes, M. S. Lew. The MIR Flickr retrieval evaluation. MIR 2008
licence: Creative Commons, photo by photo
reduced: the first 5000 of 25,000 images, with our own GIST
shape: [5000, 512, 38]
reader: mirflickr
files:
  annotations/animals.txt:
    - sha256:7187944e5790ecdeffa2f2f3707347892307da46cf2b11c0f182baf8d8723775
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/animals.txt
  annotations/baby.txt:
    - sha256:7388c9abde4b661706381eb18bcc72a50c00799860766f6999224fa6c1c222cc
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/baby.txt
  annotations/baby_r1.txt:
    - sha256:f9fdf018879f708821537387290b9ed4fd61576da51de7f9c143b5883e0980d4
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/baby_r1.txt
  annotations/bird.txt:
    - sha256:7fab6bbb8787ee7f3849b534b51817df5f53cc077ff990d86920987f95b6884a
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/bird.txt
  annotations/bird_r1.txt:
    - sha256:c70cb343d4ddce3ae2571e452d6264bf7bf16da3b595b0707d7669cc016384c0
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/bird_r1.txt
  annotations/car.txt:
    - sha256:edc69adf3eabe96906e72b6f60c98efd7b43934b732d8d31dcfce5f2d2363bf1
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/car.txt
  annotations/car_r1.txt:
    - sha256:fd811f6beaed4605eeb4f3fd3c5052834bf9fb1f052e3286c069ef998ae2f1e6
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/car_r1.txt
  annotations/clouds.txt:
    - sha256:330dfcd8d1ce97553dec6a3a21e1a26386e30399f106b0dbcc2310c37a8f5dd8
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/clouds.txt
  annotations/clouds_r1.txt:
    - sha256:621eb301ad88eed3710f1a155a554cd19a00e752da87b226082922f8af51530d
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/clouds_r1.txt
  annotations/dog.txt:
    - sha256:9a96ebcd833982db7a05caf9924693a38404d82222900875979cde7c535843c5
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/dog.txt
  annotations/dog_r1.txt:
    - sha256:37360d14175e11fea91b79df486e1f03b2c53c77850c46c5a1c5328de142cd2f
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/dog_r1.txt
  annotations/female.txt:
    - sha256:5f5fffd0464a1c82da9925356072dc2169027210bef9c5957fc4841a003a2dc2
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/female.txt
  annotations/female_r1.txt:
    - sha256:30a97b732ce8b99c326d3e6441706eff91d47797caf0ffa919df19cf38d9e3ae
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/female_r1.txt
  annotations/flower.txt:
    - sha256:e80e17ac8796d2052a3357376c1476909e7ab5018caa6f028b0c329970e96702
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/flower.txt
  annotations/flower_r1.txt:
    - sha256:3360aa0babd403b6f1012c193af0ec8bea7de35cd6263213124b95027c75100e
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/flower_r1.txt
  annotations/food.txt:
    - sha256:a3fcbbbe52c3d246001ad7a9802cdaeb2d0b5c0b7ffc998064aacd72c427292e
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/food.txt
  annotations/indoor.txt:
    - sha256:ea382739d5def4e0427fcf45852e3e597c95215672ec7d0ba96cd4ed073245b4
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/indoor.txt
  annotations/lake.txt:
    - sha256:255b2018a718b3a71347daa5ad2ea026bb61adab99d1254bf8f1fc434f2f4b3f
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/lake.txt
  annotations/male.txt:
    - sha256:e4e727cdcab8872b529cde28f82e833d6c98ceccb02e879090847ec3c4171089
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/male.txt
  annotations/male_r1.txt:
    - sha256:a68d22b00650704fa34328ce86155a27f14d51a1917d804fabeb020915094100
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/male_r1.txt
  annotations/night.txt:
    - sha256:4da088286b96387bb8b197a10058af8ad227553707fe2c21dc3d73b144b62b72
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/night.txt
  annotations/night_r1.txt:
    - sha256:8303a82f8ae1bdfb63b321d2a327adf64f2521a2640642f5b06786568e7ca98d
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/night_r1.txt
  annotations/people.txt:
    - sha256:a495bd5377cef981927159c73667a785c26f6777b60dd1e4d1048ba596f66620
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/people.txt
  annotations/people_r1.txt:
    - sha256:1dec7163321fdfc88a4810f5bc518ecc12700e22421a2168d8a881547e21460d
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/people_r1.txt
  annotations/plant_life.txt:
    - sha256:8420b4143a866fa62865409355736678bc7e0ce84a330907128d8d1bcf3d0082
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/plant_life.txt
  annotations/portrait.txt:
    - sha256:7fe3c7655efa03ae47182ad4dee9da781280a3506641177981caac05bb6263b4
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/portrait.txt
  annotations/portrait_r1.txt:
    - sha256:c88ba10082c1e150d597efd78beb09408c13d00659eeb8bb227eea866cf6b8ce
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/portrait_r1.txt
  annotations/river.txt:
    - sha256:17dfc8e8c4ff8e2de5c711556fcf69e05bc5d448c0cae0b8a147e7258677cab9
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/river.txt
  annotations/river_r1.txt:
    - sha256:be185553ed27c102e5c58ff67daee84393b44ffd4a46a13acf8f4c85c5377c7e
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/river_r1.txt
  annotations/sea.txt:
    - sha256:a86db506d1db174732ab753f6d126cc1cb48cddd8f639fdacadd3aa9671e7d46
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/sea.txt
  annotations/sea_r1.txt:
    - sha256:c855fd84444ed6bbe308edcda3dff3877558bfe6e699fca50ffcf31fc211522d
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/sea_r1.txt
  annotations/sky.txt:
    - sha256:ffd897e2bf9e10e58f8734286b4a536114f6ecd0bb322ebd4c8a1ee62e232bde
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/sky.txt
  annotations/structures.txt:
    - sha256:0280c69cd2667953bed02956a5c0e10913db251383ddcc767942e0ed00435c6f
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/structures.txt
  annotations/sunset.txt:
    - sha256:44423f4e881848f726f3d522c4c69161e09a2fc7c17fa52969ab74dc9f392717
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/sunset.txt
  annotations/transport.txt:
    - sha256:be32bf6aa0a5551d4bf524659fc264c1fafacb13e5d1f65a01789ded5a1411f2
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/transport.txt
  annotations/tree.txt:
    - sha256:d178d4b9e2fabff383589602a41d1267d9e3b546a8eb618ef6d34c984b57822a
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/tree.txt
  annotations/tree_r1.txt:
    - sha256:1045f008ed9d53b60328283f5c1bc4980336d8c20c53912a67f8b5023d1c57d2
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/tree_r1.txt
  annotations/water.txt:
    - sha256:30a63f186603c67f53c8225928074f20f346a2b5989ba8d38172177f68f727d9
    - https://raw.githubusercontent.com/yasin-esfandiari/Automatic-Image-Tagging-2PKNN/211a8782df1dde35ff6a8e262801b93d3ec6c2e9/AnotationMatrices/mirflickr25k_annotations_v080/water.txt
  images.tar.gz:
    - images-sha256:879a694b2090be749a95bd8bfd8eab2b9b73cdecb28014a5526a313505441836
    - https://github.com/VilleAR/dlproject/archive/926cbca6a1808b90782553eeebc394ba59ee4a5a.tar.gz
