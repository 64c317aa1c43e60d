from courseapp.cli.main import main

main()
