package io.secstream.cli.internal.demo;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.run.FileRun;
import io.secstream.cli.internal.run.Outcome;
import io.secstream.cli.internal.run.Rotation;
import io.secstream.cli.internal.run.RunInputs;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.topologies.internal.smartmeter.MeterReading;
import io.secstream.topologies.internal.smartmeter.SmartMeter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs the smart-meter application on generated readings, shows it, and checks every result. */
public final class Demo {
  private static final String STREAM = "readings";
  private static final long SEED = 2025;
  private static final int HOMES = 30;
  private static final int MINUTES = 120;
  private static final int ROWS_SHOWN = 3;

  private final List<MeterReading> readings = MeterReading.generate(SEED, HOMES, MINUTES);
  private final List<List<String>> cloudView = new ArrayList<>();

  /** Leaves the readings, the results and the logs in the directory. */
  public void run(Path directory, PrintWriter out, PrintWriter err) throws IOException {
    LoadedApp app = LoadedApp.of(SmartMeter.withPublicTariff(), CompileOptions.defaults());
    Path file = Files.write(directory.resolve(STREAM + ".csv"), MeterReading.toFile(readings));
    Input input =
        new Input(
            app.topology().streams().get(0),
            app.plan().source(STREAM).contract(),
            file.toString(),
            file);
    MeterReading first = readings.get(0);
    Outcome outcome;
    try (ProgressLine progress = new ProgressLine(err)) {
      outcome =
          new FileRun(
                  app,
                  new RunInputs(List.of(input), List.of()),
                  directory,
                  null,
                  null,
                  Rotation.NONE,
                  /* separateProcesses= */ false)
              .execute(
                  progress,
                  deployment ->
                      cloudView.addAll(
                          CloudView.firstReadingOf(first.meter(), STREAM, deployment)));
    }
    out.printf(
        Locale.ROOT,
        "%d meters sent %,d encrypted readings through Kafka and Storm.%n%n",
        HOMES,
        outcome.summary().readings());
    out.println("The first reading, as its device has it:");
    out.println(
        TextTable.render(
            List.of("meter", "ts", "kw"),
            List.of(List.of(first.meter(), first.time().toString(), first.kw().toPlainString()))));
    out.println("The same reading, as the cloud sees it:");
    out.println(TextTable.render(List.of("field", "stored in Kafka", "form"), cloudView));
    out.printf(
        Locale.ROOT,
        "The cloud summed them blind, and the trusted tier opened %,d ciphertexts to give these results.%n%n",
        outcome.summary().trustedDecryptions());
    outcome.printResults(out, ROWS_SHOWN);
    out.printf(
        Locale.ROOT,
        "All %,d results equal a plain computation, to the last digit.%n",
        check(outcome));
  }

  /** Returns how many results were compared. */
  private long check(Outcome outcome) throws IOException {
    PlainAnswers answers = new PlainAnswers(readings);
    long compared = 0;
    for (Written.Table table : outcome.results().tables()) {
      List<String> lines = Files.readAllLines(table.file());
      if (!answers.match(table.node(), lines.subList(1, lines.size()))) {
        throw new RunFailedException(table.file() + " differs from the plain computation");
      }
      compared += table.rows();
    }
    return compared;
  }
}
