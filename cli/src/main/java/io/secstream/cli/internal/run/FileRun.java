package io.secstream.cli.internal.run;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.folder.Claim;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.intake.SortedReadings;
import io.secstream.cli.internal.output.RejectedRows;
import io.secstream.cli.internal.output.ResultFiles;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.crypto.Backend;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.StageException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plays files through simulated devices, Kafka, Storm and the trusted tier, and writes the results.
 *
 * @param keep where the tiers' files and logs stay; if null, the logs go under {@code out}
 * @param redis where an embedded cloud keeps tables; if null, in memory
 * @param separateProcesses whether to start a local cluster in place of the embedded engine
 */
public record FileRun(
    LoadedApp app,
    RunInputs inputs,
    Path out,
    @Nullable Path keep,
    @Nullable URI redis,
    Rotation rotation,
    boolean separateProcesses) {
  static final String REJECTED = "rejected.csv";
  private static final String SUMMARY = "summary.json";
  private static final String REPORT = "report.html";
  private static final String LOGS = "logs";
  private static final String OUT = "--out";
  private static final Logger LOG = LoggerFactory.getLogger(FileRun.class);

  /** {@code inspector} sees the deployment once all results are in, before it is stopped. */
  public Outcome execute(ProgressLine progress, Consumer<Deployment> inspector) {
    requireUsableOutput();
    if (!app.plan().plaintext()) {
      // A forced back end that cannot run is refused now, before --keep holds half a run.
      LOG.debug("Paillier runs on {}", Backend.active());
    }
    ZoneId zone = app.plan().timezone();
    try (Workspace workspace = new Workspace(keep);
        RejectedRows rejected = RejectedRows.create(workspace.scratch().resolve(REJECTED));
        ResultFiles results =
            new ResultFiles(app.plan().resultColumns(), zone, workspace.scratch())) {
      progress.step("Reading the input");
      List<RunInputs.TableContent> tables =
          inputs.readTables(app.plan(), workspace.scratch(), rejected, progress::warn);
      try (SortedReadings readings =
              SortedReadings.load(
                  inputs.streams(), zone, workspace.scratch(), rejected, progress::count);
          Claim claim = Claim.of(out, OUT)) {
        RunReport report = new RunReport(app, progress::warn);
        Counts counts =
            stream(
                tables,
                readings,
                workspace,
                results,
                progress,
                inspector.andThen(deployment -> report.sampleCloud(deployment.kafka())));
        progress.step("Writing the results");
        return write(counts, results, report, rejected, workspace.scratch().resolve(REJECTED));
      }
    }
  }

  private Outcome write(
      Counts counts,
      ResultFiles results,
      RunReport report,
      RejectedRows rejected,
      Path rejectedFile) {
    rejected.close();
    try {
      // These go first and come back last, so that they never describe another run's files.
      Files.deleteIfExists(out.resolve(SUMMARY));
      Files.deleteIfExists(out.resolve(REPORT));
      Written written = results.writeTo(out, report::add);
      Files.move(rejectedFile, out.resolve(REJECTED), StandardCopyOption.REPLACE_EXISTING);
      Summary summary = summarize(counts, rejected.count(), written.failedResults());
      Outcome outcome = new Outcome(out, summary, written, rejected.first());
      summary.writeTo(out.resolve(SUMMARY));
      report.writeTo(out.resolve(REPORT), outcome);
      return outcome;
    } catch (IOException e) {
      throw new RunFailedException(
          "cannot write the results to %s (%s); check that it is writable and has space"
              .formatted(out, Folders.reason(e)),
          e);
    }
  }

  private record Counts(Tally tally, long rotations) {}

  private Counts stream(
      List<RunInputs.TableContent> tables,
      SortedReadings readings,
      Workspace workspace,
      ResultFiles results,
      ProgressLine progress,
      Consumer<Deployment> inspector) {
    Path cloudLog = (keep == null ? out.resolve(LOGS) : workspace.cloud()).resolve("cloud.log");
    Path trustedLog =
        (keep == null ? out.resolve(LOGS) : workspace.trusted()).resolve("trusted.log");
    progress.step("Starting Kafka and Storm");
    try {
      Site site =
          separateProcesses
              ? workspace.startProcesses(trustedLog, progress::warn)
              : workspace.startEmbedded(cloudLog, trustedLog, redis);
      Deployment deployment = Deployment.register(app, site, AppClock.FILES, rotation.groups());
      deployment.start();
      tables.forEach(table -> deployment.publish(table.name(), table.rows(), Long.MIN_VALUE));
      Counts counts =
          new Counts(
              play(deployment, readings, results, progress), deployment.describe().getRotations());
      inspector.accept(deployment);
      progress.step("Stopping Kafka and Storm");
      workspace.stopCluster();
      return counts;
    } catch (StageException
        | ClusterException
        | KafkaException
        | KeyServiceException
        | RunFailedException e) {
      LOG.error("The run failed", e);
      throw new RunFailedException(
          e.getMessage()
              + (separateProcesses
                  ? "\nWith --keep DIR, each process's logs stay in DIR"
                  : "\nThe logs are " + cloudLog + " and " + trustedLog),
          e);
    }
  }

  private Tally play(
      Deployment deployment, SortedReadings readings, ResultFiles results, ProgressLine progress) {
    try (ResultReader reader = deployment.results()) {
      progress.step("Sending");
      Player player = new Player(deployment, rotation, Player.streamsOf(app.plan()));
      player.play(
          readings.iterator(),
          sent -> {
            progress.advance(sent, readings.size());
            reader.poll(Duration.ZERO, results::accept);
          });
      player.end();
      progress.step("Waiting for the last results");
      deployment.requirePlaced();
      reader.readUntil(reader::hasEnded, results::accept);
      Tally tally = reader.tally();
      if (tally.getReadings() != readings.size() || tally.getLate() != 0) {
        throw new RunFailedException(
            "%d readings were sent, but the cloud counted %d, of which %d late; the results would be wrong"
                .formatted(readings.size(), tally.getReadings(), tally.getLate()));
      }
      return tally;
    }
  }

  private Summary summarize(Counts counts, long rejected, long failedResults) {
    Tally tally = counts.tally();
    return new Summary(
        tally.getReadings(),
        rejected,
        tally.getLate(),
        tally.getDuplicates(),
        tally.getUnusable(),
        failedResults,
        counts.rotations(),
        tally.getKeySetsCount() + (int) tally.getClosedKeySets(),
        tally.getTrustedDecryptions(),
        app.plan().plaintext());
  }

  private void requireUsableOutput() {
    Folders.requireWritable(out, OUT);
    if (keep == null) {
      Folders.requireWritable(out.resolve(LOGS), OUT);
    } else if (Folders.isWithin(out, keep.resolve("cloud"))
        || Folders.isWithin(out, keep.resolve("trusted"))) {
      throw new UsageException(
          "the results in "
              + out
              + " would lie among a tier's own files; give --out another folder");
    }
    List<String> written = new ArrayList<>(List.of(REJECTED, SUMMARY, REPORT));
    app.plan().resultColumns().keySet().forEach(node -> written.add(node + ".csv"));
    for (String name : written) {
      if (Files.isDirectory(out.resolve(name))) {
        throw new UsageException(
            "the folder "
                + out.resolve(name)
                + " is in the way of a result; give --out another folder");
      }
    }
    for (Map.Entry<String, Path> input : inputs.files().entrySet()) {
      if (written.stream()
          .anyMatch(name -> Folders.isSameFile(out.resolve(name), input.getValue()))) {
        throw new UsageException(
            "the results would replace the input "
                + input.getKey()
                + "; give --out another folder");
      }
    }
  }
}
