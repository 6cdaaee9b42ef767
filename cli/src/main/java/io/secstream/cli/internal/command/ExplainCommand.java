package io.secstream.cli.internal.command;

import io.secstream.compiler.internal.explain.Explanation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream explain}. */
@Command(
    name = "explain",
    description = "Shows each field's schemes and leakage, and where each operator runs.")
public final class ExplainCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private AppArguments app;

  @Option(names = "--json", description = "Prints JSON in place of tables.")
  private boolean json;

  @Override
  public void run() {
    Explanation explanation = app.load().compilation().explanation();
    StandardOutput.deliver(
        json ? explanation.toJson() : explanation.toTable(), command.commandLine().getOut());
  }
}
