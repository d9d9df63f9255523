#include "api/crypto/certificate_fields.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <limits>

namespace rondo::crypto {
namespace {

template <class Print>
std::optional<std::string> printed_by(Print print) {
  const Result<Bytes> text = written_by(print);
  return text ? std::optional<std::string>(as_text(text->view())) : std::nullopt;
}

std::string_view text_of(const ASN1_STRING* string) {
  return as_text({ASN1_STRING_get0_data(string), static_cast<size_t>(ASN1_STRING_length(string))});
}

std::string object_text(const ASN1_OBJECT* object, bool as_number) {
  std::array<char, 256> text{};
  OBJ_obj2txt(text.data(), text.size(), object, as_number ? 1 : 0);
  return text.data();
}

std::optional<std::string> name_lines(const X509_NAME* name) {
  constexpr unsigned long kFlags =
      ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL | ASN1_STRFLGS_UTF8_CONVERT | XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN;
  return printed_by([&](BIO* bio) { return X509_NAME_print_ex(bio, name, 0, kFlags); });
}

std::optional<std::string> entry_text(const X509_NAME_ENTRY* entry) {
  uint8_t* value = nullptr;
  const int size = ASN1_STRING_to_UTF8(&value, X509_NAME_ENTRY_get_data(entry));
  if (size < 0) return std::nullopt;
  std::string text(as_text({value, static_cast<size_t>(size)}));
  OPENSSL_free(value);
  return text;
}

template <class Value>
Result<Bytes> der_of(int (*i2d)(const Value*, uint8_t**), const Value* value) {
  return sized_output([&](uint8_t* out, size_t* size) {
    const int written = i2d(value, out != nullptr ? &out : nullptr);
    *size = std::max(written, 0);
    return written;
  });
}

Attributes name_attributes(const X509_NAME* name) {
  Attributes attributes;
  for (int i = 0; i < X509_NAME_entry_count(name); ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    const ASN1_OBJECT* type = X509_NAME_ENTRY_get_object(entry);
    std::optional<std::string> value = entry_text(entry);
    if (!value) continue;
    const int nid = OBJ_obj2nid(type);
    attributes.emplace_back(nid != NID_undef ? OBJ_nid2sn(nid) : object_text(type, true), std::move(*value));
  }
  return attributes;
}

// The issuer chooses these bytes, and host-name checks split the list at commas.
std::string quoted_if_ambiguous(std::string_view name, bool is_utf8) {
  auto needs_number = [is_utf8](uint8_t byte) {
    return byte < ' ' || byte == ',' || byte == 0x7f || (byte > 0x7f && !is_utf8);
  };
  if (std::ranges::none_of(name, needs_number) && name.find_first_of("\"'\\") == std::string_view::npos) {
    return std::string(name);
  }
  std::string quoted = "\"";
  for (const char letter : name) {
    const auto byte = static_cast<uint8_t>(letter);
    constexpr std::string_view kDigits = "0123456789abcdef";
    if (needs_number(byte)) {
      quoted += {'\\', 'u', '0', '0', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      if (letter == '"' || letter == '\\') quoted += '\\';
      quoted += letter;
    }
  }
  return quoted + '"';
}

std::string address_text(std::string_view bytes) {
  if (bytes.size() != 4 && bytes.size() != 16) return "<invalid length=" + std::to_string(bytes.size()) + ">";
  const ByteView address = as_bytes(bytes);
  std::string text;
  if (address.size() == 4) {
    for (const uint8_t byte : address) text += std::to_string(byte) + '.';
  } else {
    for (size_t i = 0; i < address.size(); i += 2) {
      std::array<char, 6> group{};
      std::snprintf(group.data(), group.size(), "%X:", (address[i] << 8) | address[i + 1]);
      text += group.data();
    }
  }
  text.pop_back();
  return text;
}

std::string other_name_text(const OTHERNAME& name) {
  struct Kind {
    int nid;
    const char* label;
    int type;
  };
  for (const Kind kind : {Kind{NID_id_on_SmtpUTF8Mailbox, "SmtpUTF8Mailbox:", V_ASN1_UTF8STRING},
                          {NID_XmppAddr, "XmppAddr:", V_ASN1_UTF8STRING},
                          {NID_SRVName, "SRVName:", V_ASN1_IA5STRING},
                          {NID_ms_upn, "UPN:", V_ASN1_UTF8STRING},
                          {NID_NAIRealm, "NAIRealm:", V_ASN1_UTF8STRING}}) {
    if (kind.nid != OBJ_obj2nid(name.type_id) || kind.type != name.value->type) continue;
    return quoted_if_ambiguous(kind.label + std::string(text_of(name.value->value.asn1_string)),
                               kind.type == V_ASN1_UTF8STRING);
  }
  return "<unsupported>";
}

std::string general_name_text(const GENERAL_NAME& name) {
  switch (name.type) {
    case GEN_DNS:
      return "DNS:" + quoted_if_ambiguous(text_of(name.d.dNSName), false);
    case GEN_EMAIL:
      return "email:" + quoted_if_ambiguous(text_of(name.d.rfc822Name), false);
    case GEN_URI:
      return "URI:" + quoted_if_ambiguous(text_of(name.d.uniformResourceIdentifier), false);
    case GEN_IPADD:
      return "IP Address:" + address_text(text_of(name.d.iPAddress));
    case GEN_RID:
      return "Registered ID:" + object_text(name.d.registeredID, true);
    case GEN_OTHERNAME:
      return "othername:" + other_name_text(*name.d.otherName);
    case GEN_DIRNAME: {
      constexpr unsigned long kFlags = XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB & ~ASN1_STRFLGS_ESC_CTRL;
      const auto text = printed_by([&](BIO* bio) { return X509_NAME_print_ex(bio, name.d.directoryName, 0, kFlags); });
      return "DirName:" + quoted_if_ambiguous(text.value_or(""), true);
    }
    case GEN_X400:
      return "X400Name:<unsupported>";
    default:
      return "EdiPartyName:<unsupported>";
  }
}

template <class List, auto Free>
Owned<List, Free> extension(const X509* certificate, int nid) {
  return Owned<List, Free>(static_cast<List*>(X509_get_ext_d2i(certificate, nid, nullptr, nullptr)));
}

std::optional<std::string> subject_alt_name(const X509* certificate) {
  const auto names = extension<GENERAL_NAMES, GENERAL_NAMES_free>(certificate, NID_subject_alt_name);
  if (!names) return std::nullopt;
  std::string text;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    text += (i > 0 ? ", " : "") + general_name_text(*sk_GENERAL_NAME_value(names.get(), i));
  }
  return text;
}

std::optional<std::string> info_access(const X509* certificate) {
  const auto entries = extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(certificate, NID_info_access);
  if (!entries) return std::nullopt;
  std::string text;
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(entries.get()); ++i) {
    const ACCESS_DESCRIPTION* entry = sk_ACCESS_DESCRIPTION_value(entries.get(), i);
    text += (i > 0 ? "\n" : "") + object_text(entry->method, false) + " - " + general_name_text(*entry->location);
  }
  return text;
}

std::optional<std::vector<std::string>> extended_key_usage(const X509* certificate) {
  const auto usages = extension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free>(certificate, NID_ext_key_usage);
  if (!usages) return std::nullopt;
  std::vector<std::string> oids(sk_ASN1_OBJECT_num(usages.get()));
  for (int i = 0; std::string& oid : oids) oid = object_text(sk_ASN1_OBJECT_value(usages.get(), i++), true);
  return oids;
}

std::string time_text(const ASN1_TIME* time) {
  return printed_by([&](BIO* bio) { return ASN1_TIME_print(bio, time); }).value_or("Bad time value");
}

double time_ms(const ASN1_TIME* time) {
  std::tm parts{};
  if (ASN1_TIME_to_tm(time, &parts) != 1) return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(timegm(&parts)) * 1000;
}

}  // namespace

Result<CertificateFields> certificate_fields(const Certificate& certificate) {
  X509* raw = certificate.get();
  const Bignum serial = TRY(own<Bignum>(ASN1_INTEGER_to_BN(X509_get0_serialNumber(raw), nullptr)));
  const X509_ALGOR* algorithm = nullptr;
  X509_get0_signature(nullptr, &algorithm, raw);
  const int algorithm_nid = OBJ_obj2nid(algorithm->algorithm);
  CertificateFields fields{
      .subject = name_lines(X509_get_subject_name(raw)),
      .issuer = name_lines(X509_get_issuer_name(raw)),
      .subject_attributes = name_attributes(X509_get_subject_name(raw)),
      .issuer_attributes = name_attributes(X509_get_issuer_name(raw)),
      .subject_alt_name = subject_alt_name(raw),
      .info_access = info_access(raw),
      .valid_from = time_text(X509_get0_notBefore(raw)),
      .valid_to = time_text(X509_get0_notAfter(raw)),
      .valid_from_ms = time_ms(X509_get0_notBefore(raw)),
      .valid_to_ms = time_ms(X509_get0_notAfter(raw)),
      .serial_number = printed_by([&](BIO* bio) { return BN_print(bio, serial.get()); }).value_or(""),
      .extended_key_usage = extended_key_usage(raw),
      .signature_algorithm =
          algorithm_nid != NID_undef ? std::optional<std::string>(OBJ_nid2ln(algorithm_nid)) : std::nullopt,
      .signature_algorithm_oid = object_text(algorithm->algorithm, true),
      .is_ca = X509_check_ca(raw) == 1};
  // In whole bytes, but for zero.
  const size_t sign_length = BN_is_negative(serial.get()) != 0 ? 1 : 0;
  if (fields.serial_number != "0" && (fields.serial_number.size() - sign_length) % 2 == 1) {
    fields.serial_number.insert(sign_length, "0");
  }
  ERR_clear_error();
  return fields;
}

int32_t certificate_version(const Certificate& certificate) {
  return static_cast<int32_t>(X509_get_version(certificate.get()) + 1);
}

Result<EncodedName> certificate_name(const Certificate& certificate, bool of_issuer) {
  const X509_NAME* name = (of_issuer ? X509_get_issuer_name : X509_get_subject_name)(certificate.get());
  std::vector<NameEntry> entries;
  for (int i = 0; i < X509_NAME_entry_count(name); ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, i);
    if (std::optional<std::string> text = entry_text(entry)) {
      entries.emplace_back(X509_NAME_ENTRY_set(entry), object_text(X509_NAME_ENTRY_get_object(entry), true), *text);
    }
  }
  ERR_clear_error();
  return EncodedName{TRY(der_of(i2d_X509_NAME, name)), std::move(entries)};
}

Result<std::vector<Extension>> certificate_extensions(const Certificate& certificate) {
  std::vector<Extension> extensions;
  for (int i = 0; i < X509_get_ext_count(certificate.get()); ++i) {
    X509_EXTENSION* one = X509_get_ext(certificate.get(), i);
    Bytes value = TRY(Bytes::copy_of(as_bytes(text_of(X509_EXTENSION_get_data(one)))));
    extensions.emplace_back(object_text(X509_EXTENSION_get_object(one), true), X509_EXTENSION_get_critical(one) != 0,
                            std::move(value));
  }
  return extensions;
}

Result<CertificateSignature> certificate_signature(const Certificate& certificate) {
  const ASN1_BIT_STRING* value = nullptr;
  const X509_ALGOR* algorithm = nullptr;
  X509_get0_signature(&value, &algorithm, certificate.get());
  std::optional<Bytes> parameters;
  if (algorithm->parameter != nullptr) parameters = TRY(der_of<ASN1_TYPE>(i2d_ASN1_TYPE, algorithm->parameter));
  Bytes bytes = TRY(Bytes::copy_of(as_bytes(text_of(value))));
  return CertificateSignature{object_text(algorithm->algorithm, true), std::move(parameters), std::move(bytes)};
}

// Cut from the whole, since encoding it anew could give other bytes than those that were signed.
Result<Bytes> signed_part(const Certificate& certificate) {
  const Bytes whole = TRY(certificate.write(false));
  const uint8_t* cursor = whole.data();
  long size = std::ssize(whole.view());
  const auto enter_sequence = [&] {
    int tag = 0;
    int tag_class = 0;
    return ASN1_get_object(&cursor, &size, &tag, &tag_class, size) == V_ASN1_CONSTRUCTED;
  };
  const uint8_t* const start = enter_sequence() ? cursor : nullptr;
  if (start == nullptr || !enter_sequence()) return operation_failed("The certificate is not in DER");
  return Bytes::copy_of({start, cursor + size});
}

}  // namespace rondo::crypto
