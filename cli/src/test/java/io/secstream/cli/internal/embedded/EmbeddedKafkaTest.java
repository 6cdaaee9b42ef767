package io.secstream.cli.internal.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedKafkaTest {
  @TempDir Path directory;

  @Test
  void closeLeavesTheWholeLogAndNoPaddedFile() throws Exception {
    String large = "x".repeat(8 << 20);
    try (EmbeddedKafka kafka = EmbeddedKafka.start(directory)) {
      Topic topic = Topic.create(kafka, "readings");
      topic.commit(large);
      topic.abort("withdrawn");
      topic.commit("last");
    }

    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files.mapToLong(file -> file.toFile().length()).sum())
          .isBetween(8L << 20, 9L << 20);
    }
    try (EmbeddedKafka kafka = EmbeddedKafka.start(directory)) {
      assertThat(new Topic(kafka.bootstrapServers(), "readings").read(2))
          .extracting(String::length)
          .containsExactly(large.length(), "last".length());
    }
  }

  @Test
  void misspeltTopicIsNotCreated() throws Exception {
    try (EmbeddedKafka kafka = EmbeddedKafka.start(directory);
        Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()));
        var consumer =
            new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", kafka.bootstrapServers()),
                new StringDeserializer(),
                new StringDeserializer())) {
      assertThat(consumer.partitionsFor("raedings")).isEmpty();
      Topic.create(kafka, "readings").commit("1");

      assertThat(admin.listTopics().names().get()).containsExactly("readings");
    }
  }

  @Test
  void pathThatKafkaWouldSplitIsRefused() {
    assertThatThrownBy(() -> EmbeddedKafka.start(directory.resolve("a,b")))
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("commas");
    assertThat(directory).isEmptyDirectory();
  }
}
