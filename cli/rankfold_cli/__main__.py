from rankfold_cli.main import main

main()
