package io.secstream.cli.internal.command;

import io.secstream.cli.internal.bench.Benchmark;
import io.secstream.cli.internal.bench.BenchmarkReport;
import io.secstream.cli.internal.bench.Hardware;
import io.secstream.cli.internal.bench.Measurement;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.PrintWriter;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream bench}. */
@Command(name = "bench", description = "Measures SecStream and its baselines in one run.")
public final class BenchCommand implements Runnable {
  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "The benchmark; leave it out for a list.")
  private @Nullable String name;

  @Option(names = "--json", description = "Prints JSON in place of tables.")
  private boolean json;

  @Override
  public void run() {
    List<Benchmark> benchmarks =
        ServiceLoader.load(Benchmark.class).stream().map(ServiceLoader.Provider::get).toList();
    PrintWriter out = command.commandLine().getOut();
    if (name == null) {
      benchmarks.forEach(each -> out.printf("%-12s %s%n", each.name(), each.description()));
      return;
    }
    Benchmark benchmark =
        benchmarks.stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "there is no benchmark '%s'; there are %s"
                            .formatted(
                                name,
                                benchmarks.stream()
                                    .map(Benchmark::name)
                                    .collect(Collectors.joining(", ")))));
    BenchmarkReport report;
    try (ProgressLine progress = new ProgressLine(command.commandLine().getErr())) {
      report = benchmark.run(progress::step);
    }
    Measurement measurement = new Measurement(benchmark.name(), report, Hardware.here());
    StandardOutput.deliver(json ? measurement.toJson() : measurement.toTables(), out);
  }
}
