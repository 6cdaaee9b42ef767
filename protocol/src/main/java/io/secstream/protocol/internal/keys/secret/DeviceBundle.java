package io.secstream.protocol.internal.keys.secret;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.DeviceIdentity;
import io.secstream.protocol.internal.wire.KeyBundle;
import java.util.List;

/**
 * What one device holds. It opens the device's own readings and its group's low fields, no more.
 *
 * @param name the value that its readings have in the device field
 */
public record DeviceBundle(
    String name, ByteString pseudonym, List<DeviceContract> contracts, HeldKeys keys) {

  public DeviceBundle {
    contracts = List.copyOf(contracts);
  }

  public SecretBytes toBytes() {
    DeviceIdentity.Builder device =
        DeviceIdentity.newBuilder().setName(name).setPseudonym(pseudonym);
    contracts.forEach(contract -> device.addContracts(Contracts.toWire(contract)));
    return SecretBytes.copyOf(
        KeyBundles.write(KeyBundle.newBuilder().setDevice(device).addKeySets(keys.toWire())));
  }

  public static DeviceBundle parse(SecretBytes bytes) {
    KeyBundle bundle = KeyBundles.read(bytes.reveal());
    DeviceIdentity device = bundle.getDevice();
    if (device.getPseudonym().size() != Envelopes.PSEUDONYM_BYTES
        || bundle.getKeySetsCount() != 1) {
      throw Format.KEY_BUNDLE.malformed("it was not made for a device");
    }
    return new DeviceBundle(
        device.getName(),
        device.getPseudonym(),
        device.getContractsList().stream().map(Contracts::fromWire).toList(),
        HeldKeys.fromWire(bundle.getKeySets(0)));
  }

  @Override
  public String toString() {
    return "a device's bundle for " + keys;
  }
}
