fn main() -> std::process::ExitCode {
    biotope::main()
}
