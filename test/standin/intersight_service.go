package main

import (
	"slices"
	"time"
)

var intersightStore = store[intersightService]{"intersight"}

type intersightService struct {
	// Policies hold the resource's arguments, secrets included, with one-element lists as plain objects.
	Policies []object `json:"policies"`
	journal
}

func (s *intersightService) fillDefaults() {
	s.journal.fillDefaults()
	s.Policies = orEmpty(s.Policies)
	for _, policy := range s.Policies {
		if policy["moid"] == nil {
			policy["moid"] = policy["name"]
		}
	}
}

func (s *intersightService) index(moid string) (int, error) {
	i := slices.IndexFunc(s.Policies, func(policy object) bool { return policy["moid"] == moid })
	if i < 0 {
		return i, refusal(404, "policy %s was not found", moid)
	}
	return i, nil
}

// acceptPolicy replaces each top-level field that was sent, so a blank secret clears the one held.
func acceptPolicy(policy, sent object) {
	for key, value := range convert[object](sent) {
		policy[key] = value
	}
	if organization, ok := policy["organization"].(object); ok {
		if organization["moid"] == "" {
			organization["moid"] = "default"
		}
		if organization["object_type"] == nil {
			organization["object_type"] = "organization.Organization"
		}
	}
	policy["mod_time"] = time.Now().UTC().Format("2006-01-02 15:04:05.000 -0700 MST")
}
