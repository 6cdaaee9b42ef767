package io.secstream.runtime.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SealedJournalTest {
  private final Sealer sealer = new Sealer(SecretBytes.random(32));
  private final Map<ByteKey, byte[]> topic = new HashMap<>();
  private final Outbox outbox =
      new Outbox() {
        @Override
        public void send(Topic to, int partition, byte[] value) {
          throw new AssertionError("a journal only stores");
        }

        @Override
        public void store(byte[] key, byte[] value) {
          topic.compute(ByteKey.of(key), (same, old) -> value);
        }
      };

  @Test
  void itRestoresTheLatestEntriesAndDoesNotGrowWithTheirHistory() {
    Random random = new Random(1);
    Map<Integer, StateEntry> model = new HashMap<>();
    SealedJournal journal = new SealedJournal(sealer, 0);
    for (int commit = 0; commit < 2000; commit++) {
      int key = random.nextInt(20);
      if (random.nextInt(4) == 0) {
        model.remove(key);
        journal.append(state -> state.delete(StateWriter.named("key" + key)), outbox);
      } else {
        model.put(key, put(journal, "key" + key, "value" + commit));
      }
      if (commit % 97 == 0) {
        journal = new SealedJournal(sealer, 0);
        assertThat(journal.read(topic).values())
            .containsExactlyInAnyOrderElementsOf(model.values());
      }
    }
    assertThat(topic).hasSizeLessThan(300);
  }

  @Test
  void theCloudSeesNeitherKeysNorValuesNorTheirLengths() {
    SealedJournal journal = new SealedJournal(sealer, 0);
    put(journal, "private", "private");
    put(journal, "private", "private".repeat(100));
    assertThat(topic.values())
        .hasSize(2)
        .allSatisfy(stored -> assertThat(new String(stored, UTF_8)).doesNotContain("private"));
    assertThat(topic.values().stream().map(stored -> stored.length).distinct()).hasSize(1);
  }

  @Test
  void aMissingChunkIsRefused() {
    SealedJournal journal = new SealedJournal(sealer, 0);
    List.of("a", "b", "c").forEach(key -> put(journal, key, key));
    topic.remove(chunk(1));
    assertThatThrownBy(() -> new SealedJournal(sealer, 0).read(topic))
        .hasMessageContaining("the chunk before number 2 is missing");
  }

  @Test
  void aChunkOpensOnlyInItsOwnPlaceAndPartition() {
    SealedJournal journal = new SealedJournal(sealer, 0);
    List.of("a", "b").forEach(key -> put(journal, key, key));
    assertThatThrownBy(() -> new SealedJournal(sealer, 1).read(topic))
        .isInstanceOf(StageException.class);
    topic.put(chunk(1), topic.get(chunk(0)));
    assertThatThrownBy(() -> new SealedJournal(sealer, 0).read(topic))
        .isInstanceOf(StageException.class);
  }

  private StateEntry put(SealedJournal journal, String key, String text) {
    StateEntry.Builder entry = StateEntry.newBuilder().setOperator(text);
    journal.append(state -> state.put(StateWriter.named(key), entry), outbox);
    return entry.build();
  }

  private static ByteKey chunk(long number) {
    return ByteKey.of(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
  }
}
