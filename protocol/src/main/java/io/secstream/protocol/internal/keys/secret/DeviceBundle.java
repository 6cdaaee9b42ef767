package io.secstream.protocol.internal.keys.secret;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.DeviceIdentity;
import io.secstream.protocol.internal.wire.KeyBundle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one device holds. It opens the device's own readings and its group's low fields, no more.
 *
 * @param name the value that its readings have in the device field
 * @param tagKeys the key that tags its readings, by stream
 */
public record DeviceBundle(
    String name,
    ByteString pseudonym,
    List<DeviceContract> contracts,
    HeldKeys keys,
    Map<String, TagKey> tagKeys) {

  public DeviceBundle {
    contracts = List.copyOf(contracts);
    tagKeys = Map.copyOf(tagKeys);
  }

  public TagKey tagKey(String stream) {
    TagKey key = tagKeys.get(stream);
    if (key == null) {
      throw new FormatException(
          "device '" + name + "' was not enrolled for stream '" + stream + "'");
    }
    return key;
  }

  public SecretBytes toBytes() {
    DeviceIdentity.Builder device =
        DeviceIdentity.newBuilder().setName(name).setPseudonym(pseudonym);
    for (DeviceContract contract : contracts) {
      device
          .addContracts(Contracts.toWire(contract))
          .addTagKeys(tagKey(contract.stream()).toWire());
    }
    return SecretBytes.copyOf(
        KeyBundles.write(KeyBundle.newBuilder().setDevice(device).addKeySets(keys.toWire())));
  }

  public static DeviceBundle parse(SecretBytes bytes) {
    KeyBundle bundle = KeyBundles.read(bytes.reveal());
    DeviceIdentity device = bundle.getDevice();
    if (device.getPseudonym().size() != Envelopes.PSEUDONYM_BYTES
        || bundle.getKeySetsCount() != 1
        || device.getTagKeysCount() != device.getContractsCount()) {
      throw Format.KEY_BUNDLE.malformed("it was not made for a device");
    }
    List<DeviceContract> contracts =
        device.getContractsList().stream().map(Contracts::fromWire).toList();
    Map<String, TagKey> tagKeys = new HashMap<>();
    for (int i = 0; i < contracts.size(); i++) {
      tagKeys.put(contracts.get(i).stream(), TagKey.fromWire(device.getTagKeys(i)));
    }
    return new DeviceBundle(
        device.getName(),
        device.getPseudonym(),
        contracts,
        HeldKeys.fromWire(bundle.getKeySets(0)),
        tagKeys);
  }

  @Override
  public String toString() {
    return "a device's bundle for " + keys;
  }
}
