from rankfold_ingest.service import main

main()
