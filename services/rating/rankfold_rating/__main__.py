from rankfold_rating.service import main

main()
