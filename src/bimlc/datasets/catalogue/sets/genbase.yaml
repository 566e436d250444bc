domain: biology
credit: Diplaris et al. 2005, through MULAN
citation: >-
  Sotiris Diplaris, Grigorios Tsoumakas, Pericles Mitkas, and Ioannis Vlahavas. Protein
  Classification with Multiple Algorithms. In Proceedings of the Panhellenic Conference on
  Informatics, pp. 448–456, 2005
licence: not stated
shape: [662, 1185, 27]
content: "8e7119d03c83b5d2"
files:
  genbase.arff:
    - sha256:cb23052a49191e36e9a59cd661e97d79bed2e3f2583030a206692b57bf1e3671
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/genbase/genbase.arff
  genbase.xml:
    - sha256:198e8a1d7070e9603119e02e626cedc589db7577339b307b06f5192047b69eb9
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/genbase/genbase.xml
split:
  by: MULAN
  also_in_training: 157
  test_rows: >-
    25 37 39 42 45 58 116-117 124 141 147 153 157 169 183 187-188 225 239 243 249 252 258 261 280
    302 311 313 315-316 324 333 335 338 343 354 356 358 360 363 368-371 376 380 382 385-388 390 394
    399 402 407 410 418 421-423 426 430-432 434-440 442-443 445-446 448 453 456 462 466 468 471
    473-475 477 480-493 496-500 503-507 510 513-524 526-529 531-537 539 544 546 550-551 556-558 562
    568-569 571 574-575 577 579 581 583 586 588 590 592-594 597-604 606-608 611 614 616-619 622 625
    628-631 634 639 641 644 646-649 651-652 654-658 660-661
