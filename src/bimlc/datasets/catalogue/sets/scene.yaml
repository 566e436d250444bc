domain: image
credit: Boutell et al. 2004, through MULAN
citation: >-
  M. R. Boutell, J. Luo, X. Shen, C. M. Brown. Learning multi-label scene classification. Pattern
  Recognition 37(9), 2004
licence: not stated
shape: [2407, 294, 6]
content: "e3ff8fda10adb9eb"
files:
  scene-train.arff:
    - sha256:b53ba93bdf412de922e3960389bcee24744fa3e872ce610511fc1d750888b64d
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene-train.arff
  scene-test.arff:
    - sha256:ea38d20296b3ff7e220f477a3b802a9bcb2d768881fe6ee163efbc97ea527a42
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene-test.arff
  scene.xml:
    - sha256:55d8b247b949ad5c52e5a73d8c6775ec6e5469ce9682465b45b333b68ee4bcc5
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene.xml
split:
  by: MULAN
  also_in_training: 5
  test_rows: 1211-2406
