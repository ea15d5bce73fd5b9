from rankfold_ranking.service import main

main()
