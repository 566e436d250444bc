from bimlc.cli import main

main()
