package io.secstream.cli.internal.keys;

import io.secstream.cli.internal.embedded.EmbeddedKafka;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The key server and its commands. The subjects are nested so that they share one real Kafka. */
class KeyServerTest {

  @BeforeAll
  static void startKafka(@TempDir Path logs) {
    KeyServerFixture.kafka = EmbeddedKafka.start(logs);
  }

  @AfterAll
  static void stopKafka() {
    KeyServerFixture.kafka.close();
  }

  @Nested
  class Enrolment extends EnrolmentRules {}

  @Nested
  class Access extends AccessRules {}

  @Nested
  class Renewal extends RenewalRules {}

  @Nested
  class Store extends StoreRules {}

  @Nested
  class Sealed extends SealedRules {}

  @Nested
  class HistoryKeys extends HistoryKeyRules {}

  @Nested
  class Sharing extends SharingRules {}
}
