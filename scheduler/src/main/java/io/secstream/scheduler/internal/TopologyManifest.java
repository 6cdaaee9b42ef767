package io.secstream.scheduler.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;

/**
 * What the owner signs: a digest of the jar, of each spout and bolt, of the rest of the topology,
 * and of each setting. It travels in the topology's configuration, beside its signature.
 */
public final class TopologyManifest {
  public static final String MANIFEST_KEY = "secstream.manifest";
  public static final String SIGNATURE_KEY = "secstream.manifest.signature";

  /** Keeps a signature that the same key made for another purpose from passing. */
  private static final String HEADER = "SecStream topology manifest 1\n";

  private static final String SETTING = "the setting ";

  /** From a part's name, as a refusal would say it, to its digest. */
  private final SortedMap<String, String> parts;

  private TopologyManifest(SortedMap<String, String> parts) {
    this.parts = parts;
  }

  /**
   * Returns the settings with a manifest and its signature added.
   *
   * @param signer turns the manifest's bytes into a SHA256withECDSA signature in DER
   */
  public static Map<String, Object> sign(
      String name,
      Map<String, Object> settings,
      StormTopology topology,
      Path jar,
      UnaryOperator<byte[]> signer)
      throws IOException {
    Map<String, Object> signed = new HashMap<>(settings);
    signed.put(Config.TOPOLOGY_NAME, name);
    String text = HEADER + JSONValue.toJSONString(of(signed, topology, jar).parts);
    signed.put(MANIFEST_KEY, text);
    signed.put(
        SIGNATURE_KEY, Base64.getEncoder().encodeToString(signer.apply(text.getBytes(UTF_8))));
    return signed;
  }

  public static TopologyManifest of(Map<String, Object> settings, StormTopology topology, Path jar)
      throws IOException {
    SortedMap<String, String> parts = new TreeMap<>();
    parts.put("the jar", Fingerprint.ofFile(jar));
    settings.forEach((key, value) -> parts.put(SETTING + key, Fingerprint.of(value)));
    StormTopology rest = topology.deepCopy();
    rest.get_spouts().forEach((id, spout) -> parts.put("the spout " + id, digestOf(spout)));
    rest.get_bolts().forEach((id, bolt) -> parts.put("the bolt " + id, digestOf(bolt)));
    rest.get_spouts().clear();
    rest.get_bolts().clear();
    parts.put("the list of hooks, dependencies and versions", Fingerprint.of(rest));
    return new TopologyManifest(parts);
  }

  /** Only for text whose signature has been verified. */
  public static TopologyManifest parse(String text) throws RefusedException {
    if (!text.startsWith(HEADER)) {
      throw new RefusedException("what was signed is no manifest of this version");
    }
    SortedMap<String, String> parts = new TreeMap<>();
    Utils.parseJson(text.substring(HEADER.length()))
        .forEach((part, digest) -> parts.put(part, digest.toString()));
    return new TopologyManifest(parts);
  }

  public boolean covers(String setting) {
    return parts.containsKey(SETTING + setting);
  }

  /** Names the first part that differs or that only one of the two has. */
  public Optional<String> firstDifference(TopologyManifest other) {
    return Stream.concat(parts.keySet().stream(), other.parts.keySet().stream())
        .filter(part -> !Objects.equals(parts.get(part), other.parts.get(part)))
        .findFirst();
  }

  /** Nimbus writes a component's settings anew, with its number of tasks. Changes the component. */
  private static String digestOf(Object component) {
    Map<String, Object> settings = new HashMap<>(StormCommon.componentConf(component));
    settings.remove(Config.TOPOLOGY_TASKS);
    ComponentCommon common = StormCommon.getComponentCommon(component);
    common.unset_json_conf();
    return Fingerprint.of(List.of(component, settings));
  }
}
