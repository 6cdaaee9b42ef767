package io.secstream.runtime.internal.storm;

import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.stage.StageDefinition;
import java.io.Serializable;

/** What Storm ships to a worker so that it can set a stage up. It never holds a secret. */
public interface StageFactory extends Serializable {
  StageDefinition open(String stage, KafkaAccess kafka, ClassLoader classes);

  /** How this tier reaches Kafka, given the settings that came with the topology. */
  default KafkaAccess kafka(KafkaAccess submitted) {
    return submitted;
  }
}
