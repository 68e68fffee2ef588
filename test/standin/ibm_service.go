package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const ibmDefaultRole = "crn:v1:bluemix:public:iam::::serviceRole:Writer"

var (
	ibmStore      = store[ibmService]{"ibm"}
	ibmSecretName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,254}[A-Za-z0-9]$`)
)

type ibmService struct {
	Secrets []*ibmSecret `json:"secrets"`
	// OmitsEmpty leaves empty custom metadata and labels out of the service's answers.
	OmitsEmpty bool `json:"omits_empty,omitempty"`
	journal
}

type ibmRotation struct {
	AutoRotate bool   `json:"auto_rotate"`
	Interval   int    `json:"interval,omitempty"`
	Unit       string `json:"unit,omitempty"`
}

// ibmMetadata is what a secret can change in place; the tags are the resource's argument names.
type ibmMetadata struct {
	Name                  string            `json:"name"`
	Description           string            `json:"description,omitempty"`
	Labels                []string          `json:"labels,omitempty"`
	CustomMetadata        map[string]string `json:"custom_metadata,omitempty"`
	VersionCustomMetadata map[string]string `json:"version_custom_metadata,omitempty"`
	TTL                   string            `json:"ttl,omitempty"`
	Rotation              ibmRotation       `json:"rotation"`
}

type ibmSecret struct {
	ID string `json:"id"`
	ibmMetadata
	InstanceID       string `json:"instance_id,omitempty"`
	SecretGroupID    string `json:"secret_group_id"`
	SourceCRN        string `json:"source_crn"`
	RoleCRN          string `json:"role_crn"`
	Parameters       object `json:"parameters,omitempty"`
	ResourceKeyName  string `json:"resource_key_name"`
	Credentials      object `json:"credentials"`
	VersionsTotal    int    `json:"versions_total"`
	LocksTotal       int    `json:"locks_total"`
	CreatedAt        string `json:"created_at"`
	UpdatedAt        string `json:"updated_at"`
	ExpirationDate   string `json:"expiration_date"`
	NextRotationDate string `json:"next_rotation_date"`
}

func (s *ibmService) fillDefaults() {
	s.journal.fillDefaults()
	s.Secrets = orEmpty(s.Secrets)
	for _, secret := range s.Secrets {
		secret.fillDefaults()
	}
}

func (s *ibmSecret) fillDefaults() {
	s.ID = cmp.Or(s.ID, s.Name)
	s.SecretGroupID = cmp.Or(s.SecretGroupID, "default")
	s.RoleCRN = cmp.Or(s.RoleCRN, ibmDefaultRole)
	s.ResourceKeyName = cmp.Or(s.ResourceKeyName, s.Name)
	s.CreatedAt = cmp.Or(s.CreatedAt, timestamp(time.Now()))
	s.UpdatedAt = cmp.Or(s.UpdatedAt, s.CreatedAt)
	if s.Credentials == nil {
		s.issue()
	}
	s.VersionsTotal = max(s.VersionsTotal, 1)
}

func (s *ibmSecret) serviceIDCRN() string {
	given, _ := s.Parameters["serviceid_crn"].(string)
	return cmp.Or(given, "crn:v1:bluemix:public:iam-identity::a/standin::serviceid:ServiceId-"+s.ID)
}

// issue makes a new version of the credentials.
func (s *ibmSecret) issue() {
	s.Credentials = object{
		"apikey":                 newPassword(),
		"iam_apikey_name":        s.ResourceKeyName,
		"iam_apikey_description": "Auto-generated for key " + s.ResourceKeyName,
		"iam_role_crn":           s.RoleCRN,
		"iam_serviceid_crn":      s.serviceIDCRN(),
		"resource_instance_id":   s.SourceCRN,
		"endpoints":              "https://storage.example/v2/endpoints",
	}
	if s.Parameters["HMAC"] == true {
		s.Credentials["cos_hmac_keys"] = object{"access_key_id": randomHex(16), "secret_access_key": newPassword()}
	}
	s.VersionsTotal++
	s.UpdatedAt, s.ExpirationDate = timestamp(time.Now()), ""
	if ttl, err := s.lifetime(); err == nil && ttl > 0 {
		s.ExpirationDate = timestamp(time.Now().Add(ttl))
	}
	s.schedule()
}

func (s *ibmSecret) schedule() {
	switch {
	case !s.Rotation.AutoRotate:
		s.NextRotationDate = ""
	case s.Rotation.Unit == "month":
		s.NextRotationDate = timestamp(time.Now().AddDate(0, s.Rotation.Interval, 0))
	default:
		s.NextRotationDate = timestamp(time.Now().AddDate(0, 0, s.Rotation.Interval))
	}
}

// lifetime reads the ttl, which is seconds or a duration such as 24h.
func (m ibmMetadata) lifetime() (time.Duration, error) {
	ttl := cmp.Or(m.TTL, "0")
	if _, err := strconv.Atoi(ttl); err == nil {
		ttl += "s"
	}
	return time.ParseDuration(ttl)
}

func (s *ibmSecret) in(instanceID string) bool {
	return s.InstanceID == "" || s.InstanceID == instanceID
}

func (s *ibmService) find(instanceID, id string) (*ibmSecret, error) {
	i := slices.IndexFunc(s.Secrets, func(secret *ibmSecret) bool { return secret.in(instanceID) && secret.ID == id })
	if i < 0 {
		return nil, refusal(404, "secret %s was not found", id)
	}
	return s.Secrets[i], nil
}

// admit applies the service's own checks; the provider has none.
func (s *ibmService) admit(instanceID string, secret *ibmSecret) error {
	const day = 24 * time.Hour
	if !ibmSecretName.MatchString(secret.Name) {
		return refusal(400, "%q is not a valid secret name", secret.Name)
	}
	if ttl, err := secret.lifetime(); err != nil || ttl != 0 && (ttl < day || ttl > 90*day) {
		return refusal(400, "ttl %q is not between 1 and 90 days", secret.TTL)
	}
	if r := secret.Rotation; r.AutoRotate && (r.Interval < 1 || r.Unit != "day" && r.Unit != "month") {
		return refusal(400, "rotation needs an interval of at least 1 and the unit day or month")
	}
	for _, other := range s.Secrets {
		if other != secret && other.in(instanceID) && other.Name == secret.Name {
			return refusal(409, "a secret with the same name already exists: %s", secret.Name)
		}
	}
	return nil
}

// flatten joins nested keys with dots and prints every value as a string.
func flatten(into map[string]string, prefix string, value any) {
	switch value := value.(type) {
	case nil:
	case object:
		for key, nested := range value {
			if prefix != "" {
				key = prefix + "." + key
			}
			flatten(into, key, nested)
		}
	case []any:
		into[prefix+".#"] = strconv.Itoa(len(value))
		for i, nested := range value {
			flatten(into, fmt.Sprintf("%s.%d", prefix, i), nested)
		}
	case float64:
		into[prefix] = strconv.FormatFloat(value, 'f', -1, 64)
	default:
		into[prefix] = fmt.Sprint(value)
	}
}
