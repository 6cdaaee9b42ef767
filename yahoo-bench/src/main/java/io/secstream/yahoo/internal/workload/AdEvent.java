package io.secstream.yahoo.internal.workload;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Six of an event's seven fields. The other is its time, which it gets when it is sent.
 *
 * @param user the user's place among {@link Workload#USERS}
 * @param campaign the place of the ad's campaign, which no contestant is told
 */
public record AdEvent(
    int user,
    String userId,
    String pageId,
    String adId,
    String adType,
    String eventType,
    String ipAddress,
    int campaign) {
  public static final String VIEW = "view";
  public static final List<String> EVENT_TYPES = List.of(VIEW, "click", "purchase");
  public static final List<String> AD_TYPES =
      List.of("banner", "modal", "sponsored-search", "mail", "mobile");

  /** All seven fields by their names, with the time last. */
  public Map<String, Object> fields(Object time) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("user_id", userId);
    fields.put("page_id", pageId);
    fields.put("ad_id", adId);
    fields.put("ad_type", adType);
    fields.put("event_type", eventType);
    fields.put("ip_address", ipAddress);
    fields.put("event_time", time);
    return fields;
  }
}
