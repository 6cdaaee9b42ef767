package io.secstream.gateway.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalTest {
  private final List<String> lines = new ArrayList<>();
  private final Journal journal = new Journal(lines::add);

  @Test
  void aTopicWithLineBreaksAndEscapesStaysOnOneLine() {
    journal.dropped(Fate.WRONG_TOPIC, "no device", "it came on a\r\nKafka answers\u001b[2J");

    assertThat(lines)
        .containsExactly(
            "Dropped a message of no device (wrong_topic, 1 so far): it came on a??Kafka answers?[2J");
  }
}
