package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One partition's adders, by key set. */
final class KeyRing {
  private final DeviceContract contract;
  private final PublicKeySource source;
  private final Map<Long, KeySetAdders> known = new HashMap<>();
  private @Nullable KeySetAdders last;
  private boolean fetched;

  KeyRing(DeviceContract contract, PublicKeySource source) {
    this.contract = contract;
    this.source = source;
  }

  /**
   * Allows one more fetch. Keys are published before any reading under them, so one fetch after a
   * batch was read is enough for all of it, however many of its records name unknown keys.
   */
  void startBatch() {
    fetched = false;
  }

  @Nullable KeySetAdders find(long keySet) {
    if (last == null || last.keySet() != keySet) {
      if (!known.containsKey(keySet) && !fetched) {
        fetch();
      }
      last = known.get(keySet);
    }
    return last;
  }

  /** The adders of a key set that stored state names. */
  KeySetAdders require(long keySet) {
    KeySetAdders adders = find(keySet);
    if (adders == null) {
      throw new StageException(
          "stored state is under " + PublicKeySet.label(keySet) + ", whose public keys are gone");
    }
    return adders;
  }

  private void fetch() {
    fetched = true;
    for (PublicKeySet keys : source.fetch()) {
      if (!known.containsKey(keys.id())) {
        KeySetAdders.of(contract, keys).ifPresent(adders -> known.put(keys.id(), adders));
      }
    }
  }
}
