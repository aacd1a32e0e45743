from sha3hw.cli import main

main()
