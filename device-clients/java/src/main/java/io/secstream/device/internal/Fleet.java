package io.secstream.device.internal;

import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Many devices in one process. Each is enrolled and started when it has its first reading. */
public final class Fleet {
  /** Past this many, the device that was quiet longest is switched off, and later boots anew. */
  private static final int MAX_RUNNING = 250_000;

  /** Gives a device its bundle for a stream. */
  public interface Enrolment {
    DeviceBundle bundleFor(String device, String stream);
  }

  private record Sender(String stream, String device) {}

  private final Enrolment enrolment;
  private final SharedCiphers ciphers = new SharedCiphers();
  private final Map<Sender, StreamEncryptor> running =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  /** Those that may have an open envelope, even if they have been switched off since. */
  private final Set<StreamEncryptor> sharing = new LinkedHashSet<>();

  public Fleet(Enrolment enrolment) {
    this.enrolment = enrolment;
  }

  /** Whether the device has its bundle for the stream. */
  public boolean isRunning(String device, String stream) {
    return running.get(new Sender(stream, device)) != null;
  }

  /**
   * Switches off the devices of every other key set, which get new bundles when they next boot.
   * Their open envelopes still await {@link #flush}.
   */
  public void retain(Set<Long> keySets) {
    running.values().removeIf(device -> !keySets.contains(device.keySet()));
    ciphers.retain(keySets);
  }

  /** Has the device that the reading names start an envelope for it alone. */
  public Draft draft(DeviceContract contract, List<Value> reading) {
    return deviceOf(contract, reading).draft(reading);
  }

  /**
   * Gives the reading to the device that it names, and returns the envelopes that this completes.
   */
  public List<Draft> add(DeviceContract contract, List<Value> reading) {
    StreamEncryptor device = deviceOf(contract, reading);
    if (contract.sharing().shares()) {
      sharing.add(device);
    }
    return device.add(reading);
  }

  /** Completes the open envelopes of the wanted streams. A watermark must not overtake them. */
  public List<Draft> flush(Predicate<String> streams) {
    List<Draft> drafts = new ArrayList<>();
    for (Iterator<StreamEncryptor> devices = sharing.iterator(); devices.hasNext(); ) {
      StreamEncryptor device = devices.next();
      if (streams.test(device.contract().stream())) {
        device.flush().ifPresent(drafts::add);
        devices.remove();
      }
    }
    return drafts;
  }

  private StreamEncryptor deviceOf(DeviceContract contract, List<Value> reading) {
    String name = StreamEncryptor.deviceName(contract, contract.accept(reading));
    StreamEncryptor device =
        running.computeIfAbsent(
            new Sender(contract.stream(), name),
            sender ->
                new StreamEncryptor(enrolment.bundleFor(name, sender.stream()), contract, ciphers));
    if (running.size() > MAX_RUNNING) {
      running.remove(running.keySet().iterator().next());
    }
    return device;
  }
}
