package io.secstream.benchmarks.internal.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import org.junit.jupiter.api.Test;

class WorkloadTest {
  private final PaillierPrivateKey key = ShortKeys.paillier(SecretBytes.copyOf(new byte[16]), 512);
  private final Workload workload = new Workload(key, 256);

  @Test
  void theBaselineDoesTheSameWorkAsSecStream() {
    Paillier baseline = new TextbookPaillier(key);
    Paillier ours = new SecStreamPaillier(key, Backend.active());
    assertThat(baseline.add(workload.stream, Workload.SCATTERED_SUMS))
        .containsExactlyElementsOf(ours.add(workload.stream, Workload.SCATTERED_SUMS));
    assertThat(baseline.decrypt(ours.encrypt(workload.plaintexts))).isEqualTo(workload.plaintexts);
    assertThat(ours.decrypt(baseline.encrypt(workload.plaintexts))).isEqualTo(workload.plaintexts);
  }

  @Test
  void aContestantWithWrongAnswersIsNotTimed() {
    Paillier baseline = new TextbookPaillier(key);
    workload.verify(baseline);
    workload.stream[100] ^= 1;
    assertThatIllegalStateException()
        .isThrownBy(() -> workload.verify(baseline))
        .withMessageContaining("add");
  }
}
