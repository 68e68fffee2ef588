package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var ovhStore = store[ovhService]{"ovh"}

type ovhService struct {
	Users []*ovhUser `json:"users"`
	// Endpoints replaces a cluster's made-up endpoints, by cluster id.
	Endpoints map[string][]object `json:"endpoints,omitempty"`
	journal
}

type ovhCluster struct {
	ServiceName string `json:"service_name,omitempty"`
	Engine      string `json:"engine,omitempty"`
	ClusterID   string `json:"cluster_id,omitempty"`
}

type ovhAccess struct {
	Roles      []string `json:"roles,omitempty"`
	ACLs       []object `json:"acls,omitempty"`
	Categories []string `json:"categories,omitempty"`
	Commands   []string `json:"commands,omitempty"`
	Keys       []string `json:"keys,omitempty"`
	Channels   []string `json:"channels,omitempty"`
	Group      string   `json:"group,omitempty"`
}

type ovhUser struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Password string `json:"password"`
	Resets   int    `json:"resets"`
	ovhCluster
	ovhAccess
	CreatedAt string `json:"created_at"`
}

func (s *ovhService) fillDefaults() {
	s.journal.fillDefaults()
	s.Users = orEmpty(s.Users)
	for _, user := range s.Users {
		user.ID = cmp.Or(user.ID, user.Name)
		user.Password = cmp.Or(user.Password, newPassword())
		user.CreatedAt = cmp.Or(user.CreatedAt, timestamp(time.Now()))
	}
}

// ovhClusterOf reads the cluster from the arguments; engine is empty where it is an argument too.
func ovhClusterOf(d *schema.ResourceData, engine string) ovhCluster {
	if engine == "" {
		engine = text(d, "engine")
	}
	return ovhCluster{text(d, "service_name"), engine, text(d, "cluster_id")}
}

// holds lets a seeded user leave out any part of its cluster's address.
func (c ovhCluster) holds(user *ovhUser) bool {
	return c == ovhCluster{cmp.Or(user.ServiceName, c.ServiceName), cmp.Or(user.Engine, c.Engine), cmp.Or(user.ClusterID, c.ClusterID)}
}

func (c ovhCluster) host() string {
	return c.Engine + "-" + c.ClusterID + ".database.example"
}

// ovhLookup picks one user out of the service.
type ovhLookup func(*ovhUser) bool

func (c ovhCluster) named(name string) ovhLookup {
	return func(user *ovhUser) bool { return c.holds(user) && user.Name == name }
}

func (c ovhCluster) withID(id string) ovhLookup {
	return func(user *ovhUser) bool { return c.holds(user) && user.ID == id }
}

func (s *ovhService) find(lookup ovhLookup) *ovhUser {
	if i := slices.IndexFunc(s.Users, lookup); i >= 0 {
		return s.Users[i]
	}
	return nil
}

func (s *ovhService) add(cluster ovhCluster, name string, access ovhAccess) *ovhUser {
	user := &ovhUser{ID: newUUID(), Name: name, Password: newPassword(), ovhCluster: cluster, CreatedAt: timestamp(time.Now())}
	user.grant(access)
	s.Users = append(s.Users, user)
	return user
}

func (u *ovhUser) grant(access ovhAccess) {
	u.ovhAccess = access
	if (u.Engine == "redis" || u.Engine == "valkey") && len(u.Channels) == 0 {
		u.Channels = []string{"*"}
	}
}

func (u *ovhUser) reset() {
	u.Password = newPassword()
	u.Resets++
}

func ovhGet(lookup ovhLookup) (user *ovhUser, err error) {
	err = ovhStore.with(func(s *ovhService) error {
		user = s.find(lookup)
		return nil
	})
	return user, err
}

// ovhChange is a write to a user that must exist.
func ovhChange(ctx context.Context, entry write, lookup ovhLookup, change func(*ovhService, *ovhUser)) error {
	return ovhStore.write(ctx, entry, func(s *ovhService, w *write) error {
		user := s.find(lookup)
		if user == nil {
			return refusal(404, "user %s does not exist", entry.Target)
		}
		w.ID = user.ID
		change(s, user)
		return nil
	})
}

// ovhReset stores the new password only once the call has succeeded, so a
// reset that takes effect and then fails loses it.
func ovhReset(ctx context.Context, d *schema.ResourceData, name string, lookup ovhLookup) error {
	var password string
	if err := ovhChange(ctx, write{Op: "reset", Target: name}, lookup, func(_ *ovhService, user *ovhUser) {
		user.reset()
		password = user.Password
	}); err != nil {
		return err
	}
	return d.Set("password", password)
}

func ovhDelete(ctx context.Context, name string, lookup ovhLookup) error {
	err := ovhChange(ctx, write{Op: "delete", Target: name}, lookup, func(s *ovhService, user *ovhUser) {
		s.Users = slices.DeleteFunc(s.Users, func(other *ovhUser) bool { return other == user })
	})
	if statusOf(err) == 404 {
		return nil
	}
	return err
}
