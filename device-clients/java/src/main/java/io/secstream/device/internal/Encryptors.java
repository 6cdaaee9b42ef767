package io.secstream.device.internal;

import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.schema.InvalidReadingException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A device's encryptor for each stream under its present bundle, and the work that they can do
 * ahead. Any thread may do that work; all else needs one lock.
 */
public final class Encryptors {
  private final SharedCiphers ciphers = new SharedCiphers();
  private final long poolBytes;
  private final long cacheBytes;
  private final long speculationBytes;
  private Map<String, StreamEncryptor> streams = Map.of();
  private volatile Shortcuts shortcuts = Shortcuts.NONE;

  public Encryptors(DeviceBundle bundle, long poolBytes, long cacheBytes, long speculationBytes) {
    this.poolBytes = poolBytes;
    this.cacheBytes = cacheBytes;
    this.speculationBytes = speculationBytes;
    boot(bundle);
  }

  /** Makes at most so many values for each key, and says whether there was anything to do. */
  public boolean precompute(int slice) {
    return ciphers.precompute(slice, ciphers.depthWithin(poolBytes)) || shortcuts.speculate(slice);
  }

  public int poolDepth() {
    return ciphers.pooled();
  }

  /** Starts anew under the bundle, and drops all that was made under another. */
  void boot(DeviceBundle bundle) {
    Shortcuts fresh = new Shortcuts(bundle.contracts(), cacheBytes, speculationBytes);
    Map<String, StreamEncryptor> next = new TreeMap<>();
    for (DeviceContract contract : bundle.contracts()) {
      next.put(contract.stream(), new StreamEncryptor(bundle, contract, ciphers, fresh));
    }
    streams = next;
    shortcuts = fresh;
    ciphers.retain(Set.of(bundle.keys().id()));
  }

  StreamEncryptor of(String stream) {
    StreamEncryptor encryptor = streams.get(stream);
    if (encryptor == null) {
      throw new InvalidReadingException(
          "this device has no stream '" + stream + "'; it has " + streams.keySet());
    }
    return encryptor;
  }

  Collection<StreamEncryptor> all() {
    return streams.values();
  }

  Shortcuts shortcuts() {
    return shortcuts;
  }
}
