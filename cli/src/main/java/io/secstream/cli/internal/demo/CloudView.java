package io.secstream.cli.internal.demo;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.inspect.CloudReading;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A reading as the cloud has it, read back from Kafka. */
final class CloudView {
  private CloudView() {}

  /** The first reading that this device sent, as rows of a name, its bytes and their scheme. */
  static List<List<String>> firstReadingOf(String device, String stream, Deployment deployment) {
    DeviceContract contract = deployment.plan().source(stream).contract();
    CloudReading reading =
        fetch(deployment.enrol(device, stream).pseudonym(), contract, deployment);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("sender", reading.sender(), "a pseudonym"));
    rows.add(
        List.of(
            contract.timeField(),
            Instant.ofEpochMilli(reading.paneStartMillis()).toString(),
            "rounded down to " + contract.pane().toSeconds() + " seconds"));
    reading.cells().forEach(cell -> rows.add(List.of(cell.fields(), cell.stored(), cell.form())));
    return rows;
  }

  private static CloudReading fetch(
      ByteString pseudonym, DeviceContract contract, Deployment deployment) {
    List<CloudReading> found = new ArrayList<>();
    int partition = Envelopes.partitionOf(pseudonym, contract.topic().partitions());
    try (TopicReader reader = new TopicReader(deployment.kafka(), contract.topic(), partition)) {
      reader.scan(
          reader.oldest(),
          reader.end(),
          record -> {
            CloudReading.of(deployment.plan(), contract.stream(), record)
                .filter(reading -> reading.sender().equals(CloudReading.hex(pseudonym)))
                .ifPresent(found::add);
            return found.isEmpty();
          });
    }
    return found.get(0);
  }
}
