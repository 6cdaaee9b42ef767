package io.secstream.keymanager.internal.service;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code keys status} shows. Times are ISO 8601. It holds no secret. */
public record KeyStatus(
    List<AppKeyStatus> apps,
    List<Staff> staff,
    Keys authority,
    Keys signingKey,
    @Nullable String lastBackup,
    List<String> warnings) {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  public record AppKeyStatus(
      String name,
      boolean live,
      List<Group> groups,
      List<Revoked> revoked,
      List<Scope> scopes,
      List<RecipientGroup> recipientGroups) {}

  /**
   * A query's or vertex's results in history. {@code kept} says whether new ones still go there.
   */
  public record Scope(String name, boolean kept, List<ScopeKey> keys, List<Grantee> grantees) {}

  /**
   * {@code exposed} says that someone who has since been revoked may have had it, or a token of it.
   */
  public record ScopeKey(
      int number, String key, String phase, String created, long ageSeconds, boolean exposed) {}

  /** A group of recipients has no fingerprint. */
  public record Grantee(String name, @Nullable String fingerprint, String since) {
    public String toText() {
      return fingerprint == null ? "group " + name : name;
    }
  }

  /** {@code departed} counts the keys that are barred. */
  public record RecipientGroup(String name, int key, List<Member> members, int departed) {}

  /** A founder is one for whom the owner vouches. */
  public record Member(String name, String fingerprint, boolean founder, List<String> vouchedBy) {}

  /**
   * A group, with its devices counted by what they have done.
   *
   * @param waiting those that have a token, and have not yet fetched keys
   * @param fromFiles those known only from published files, which always use the active epoch
   * @param stragglerCount those that may still send under an epoch other than the active one
   * @param members its devices' names, if those were asked for and are few
   */
  public record Group(
      String name,
      @Nullable Long rotatesEverySeconds,
      boolean rotationDue,
      long devices,
      long waiting,
      long fromFiles,
      List<Epoch> epochs,
      long stragglerCount,
      List<Straggler> stragglers,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> members) {
    /** How many devices may send under one of its epochs, with those from files. */
    public long sendersUnder(Epoch epoch) {
      return epoch.devices() + (epoch.phase().equals("active") ? fromFiles : 0);
    }
  }

  /** {@code devices} counts those that may send under it. */
  public record Epoch(
      int epoch, String keySet, String phase, String created, long ageSeconds, long devices) {}

  public record Straggler(String device, List<String> keySets) {}

  /** {@code cuts} is empty until Kafka has them. */
  public record Revoked(String device, String time, List<Cut> cuts) {
    public String toText() {
      return "Device '%s' was revoked at %s%s."
          .formatted(device, time, cuts.isEmpty() ? ", and Kafka lacks its cut" : "");
    }
  }

  public record Cut(String topic, int partition, long offset) {}

  /** {@code expires} is null until it has spent its token. */
  public record Staff(String role, String name, @Nullable String expires) {}

  /** {@code earlier} counts the replaced ones that are still trusted. */
  public record Keys(int number, String created, int earlier) {}

  public static KeyStatus parse(String json) {
    try {
      return JSON.readValue(json, KeyStatus.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  String toJson() {
    try {
      return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
