from rankfold_publisher.service import main

main()
