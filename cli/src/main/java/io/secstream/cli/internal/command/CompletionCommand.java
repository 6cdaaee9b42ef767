package io.secstream.cli.internal.command;

import io.secstream.cli.internal.terminal.UsageException;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream completion}. */
@Command(
    name = "completion",
    description = "Prints a script that has your shell complete commands and options.",
    footer = "%nFor the shell that you are in: source <(secstream completion)")
public final class CompletionCommand implements Runnable {
  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "SHELL",
      arity = "0..1",
      description = "bash or zsh. One script serves both.")
  private String shell = "bash";

  @Override
  public void run() {
    if (!Set.of("bash", "zsh").contains(shell)) {
      throw new UsageException("there is no completion for '" + shell + "'; give bash or zsh");
    }
    CommandSpec root = command.root();
    StandardOutput.deliver(
        AutoComplete.bash(root.name(), root.commandLine()), command.commandLine().getOut());
  }
}
