from rankfold_identity.service import main

main()
