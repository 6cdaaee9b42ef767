package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.cli.internal.terminal.ProcessEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The embedded broker as a process of its own. */
public final class KafkaProcess {
  private KafkaProcess() {}

  /**
   * Takes the log's folder, the broker's and the controller's port, and a file to make when ready.
   */
  public static void main(String[] arguments) throws InterruptedException {
    try {
      EmbeddedKafka kafka =
          EmbeddedKafka.start(
              Path.of(arguments[0]),
              Integer.parseInt(arguments[1]),
              Integer.parseInt(arguments[2]));
      ProcessEnd.register(kafka::close);
      Files.writeString(Path.of(arguments[3]), "");
    } catch (ClusterException | IOException e) {
      ProcessEnd.abort(String.valueOf(e.getMessage()));
    }
    Thread.currentThread().join();
  }
}
