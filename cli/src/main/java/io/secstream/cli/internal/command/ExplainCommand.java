package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.compiler.internal.explain.Explanation;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code secstream explain}. */
@Command(
    name = "explain",
    description = "Shows each field's schemes and leakage, and where each operator runs.")
public final class ExplainCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private AppArguments app;
  @Mixin private RateOptions rate;

  @Option(names = "--json", description = "Prints JSON in place of tables.")
  private boolean json;

  @Option(
      names = "--graph",
      description = "Prints the plan as a graph for Graphviz, coloured by tier.")
  private boolean graph;

  @Option(names = "--svg", description = "Prints that graph as an SVG picture.")
  private boolean svg;

  @Override
  public void run() {
    if (Stream.of(json, graph, svg).filter(given -> given).count() > 1) {
      throw new ParameterException(
          command.commandLine(), "give only one of --json, --graph and --svg");
    }
    LoadedApp loaded = app.load();
    Optional<Sizing> sizing = rate.sizing(loaded);
    if (sizing.isPresent() && (graph || svg)) {
      throw new ParameterException(
          command.commandLine(), "--rate has no graph; leave one of them out");
    }
    StandardOutput.deliver(
        sizing
            .map(json ? Sizing::toJson : Sizing::toText)
            .orElseGet(() -> text(loaded.compilation().explanation())),
        command.commandLine().getOut());
  }

  private String text(Explanation explanation) {
    if (graph) {
      return explanation.toDot();
    } else if (svg) {
      return explanation.toSvg();
    }
    return json ? explanation.toJson() : explanation.toTable();
  }
}
