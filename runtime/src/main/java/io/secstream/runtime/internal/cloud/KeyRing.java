package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One partition's adders, by key set. */
final class KeyRing {
  private final DeviceContract contract;
  private final PublicKeySource source;
  private final Map<Long, PublicKeySet> published = new HashMap<>();
  private final Map<Long, KeySetAdders> inUse = new HashMap<>();

  /** Those that a fetch did not find. Only real key sets get this far, so they are few. */
  private final Set<Long> withdrawn = new HashSet<>();

  private @Nullable KeySetAdders last;
  private boolean fetched;

  KeyRing(DeviceContract contract, PublicKeySource source) {
    this.contract = contract;
    this.source = source;
  }

  /**
   * Allows one more fetch. Keys are published before any reading under them, so one fetch after a
   * batch was read is enough for all of it, however many of its records name unknown keys, and a
   * key set that it does not find causes no other.
   */
  void startBatch() {
    fetched = false;
  }

  @Nullable KeySetAdders find(long keySet) {
    if (last == null || last.keySet() != keySet) {
      KeySetAdders adders = inUse.get(keySet);
      last = adders != null ? adders : setUp(keySet);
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

  /** The key sets that it has adders for. */
  List<Long> keySets() {
    return List.copyOf(inUse.keySet());
  }

  /**
   * Drops a key set's adders. No total of theirs may be left, since it would not add to new ones.
   */
  void forget(long keySet) {
    inUse.remove(keySet);
    published.remove(keySet);
    last = null;
  }

  private @Nullable KeySetAdders setUp(long keySet) {
    if (!published.containsKey(keySet) && !withdrawn.contains(keySet)) {
      if (!fetched) {
        fetched = true;
        published.clear();
        source.fetch().forEach(keys -> published.put(keys.id(), keys));
      }
      if (!published.containsKey(keySet)) {
        withdrawn.add(keySet);
      }
    }
    Optional<KeySetAdders> adders =
        Optional.ofNullable(published.get(keySet))
            .filter(keys -> keys.generation() == contract.generation())
            .flatMap(keys -> KeySetAdders.of(contract, keys));
    adders.ifPresent(made -> inUse.put(keySet, made));
    return adders.orElse(null);
  }
}
